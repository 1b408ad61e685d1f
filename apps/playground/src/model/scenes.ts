/** The scenes. Each is a preset of the settings, with a tool to start with and something to try. */
import { DEFAULTS, type Settings } from './settings.js';
import type { Tool } from './tools.js';

export interface Scene {
  title: string;
  tool: Tool;
  /** What to try. A word such as {Click|Tap} has one form for a mouse, and one for a finger. */
  lesson: string;
  settings: Settings;
}

const scene = (title: string, tool: Tool, lesson: string, settings: Partial<Settings>): Scene => ({
  title,
  tool,
  lesson,
  settings: { ...DEFAULTS, ...settings },
});

const SQUARES = { shape: 'rectangle', pattern: 'square' } as const;

export const SCENES = {
  globe: scene(
    'Globe',
    'plan',
    'Drag the flag or the green unit, and the cheapest path follows. Then pick Wall, and paint in its way.',
    {},
  ),
  caves: scene(
    'Big map',
    'plan',
    'This map has 200,000 tiles. Drag the flag, and then {click|tap} Watch the search to race a plain A*.',
    { ...SQUARES, fill: 'caves', size: 448, seed: 4 },
  ),
  army: scene(
    'Army',
    'wall',
    'Drag to build walls while the army marches. Narrow the gate and they queue; shut it and they find the back door.',
    { ...SQUARES, fill: 'fort', army: true },
  ),
  squad: scene(
    'Squad',
    'walk',
    '{Click|Tap} a dot to move; the enemy sees the red ones. Hide behind a crate, flank an enemy, or light a Torch.',
    { ...SQUARES, fill: 'hideout', points: 6, radius: 20, range: true },
  ),
  empire: scene(
    'Empire',
    'plan',
    'Drag the flag: each number ends a turn. Draw a Road to arrive sooner, or found a City and watch the borders move.',
    { fill: 'empire', size: 84, seed: 7, points: 3 },
  ),
  dungeon: scene(
    'Dungeon',
    'walk',
    '{Click|Tap} in the dark. The dashed part of the path is a guess, which the unit corrects as it sees more.',
    { ...SQUARES, fill: 'rooms', size: 48, seed: 3, radius: 10, fog: true, fov: true },
  ),
  battlefield: scene(
    'Battlefield',
    'walk',
    '{Point at a tile|Drag the white ring} to test line of sight by the tabletop rule. The numbers are heights.',
    {
      shape: 'rectangle',
      fill: 'battlefield',
      size: 34,
      seed: 5,
      points: 5,
      radius: 9,
      heights: 'tabletop',
      sight: true,
    },
  ),
  house: scene(
    'House',
    'walk',
    '{Click|Tap} the garden, and the unit takes the stairs. {Point|Drag the white ring} to look through windows and over railings.',
    { ...SQUARES, fill: 'house', size: 22, points: 4, radius: 14, isometric: true, sight: true },
  ),
  crowd: scene(
    'Chase',
    'walk',
    'A thousand monsters chase you, and one search steers them all. {Click|Tap} to run, or wall off a tunnel.',
    {
      shape: 'bicylinder',
      pattern: 'square',
      fill: 'caves',
      size: 56,
      seed: 2,
      points: 4,
      radius: 6,
      crowd: true,
    },
  ),
};

export type SceneName = keyof typeof SCENES;

/** The scene whose land these settings make, if any does. */
export function sceneOf(settings: Settings): SceneName | undefined {
  const names = ['shape', 'pattern', 'fill', 'size', 'seed'] as const;
  return (Object.keys(SCENES) as SceneName[]).find((scene) =>
    names.every((name) => SCENES[scene].settings[name] === settings[name]),
  );
}

const SCENE_OF_FILL: Partial<Record<Settings['fill'], SceneName>> = {
  empire: 'empire',
  battlefield: 'battlefield',
  house: 'house',
  hideout: 'squad',
};

/** The scene whose lesson suits these settings, though they may make another world. */
export function nearestScene(settings: Settings): Scene {
  if (settings.fog) return SCENES.dungeon;
  if (settings.army && settings.fill === 'fort') return SCENES.army;
  if (settings.crowd) return SCENES.crowd;
  const name = sceneOf(settings) === 'caves' ? 'caves' : SCENE_OF_FILL[settings.fill];
  return SCENES[name ?? 'globe'];
}
