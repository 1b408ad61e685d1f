import { DEFAULTS, sameWorld, type Settings } from './settings.js';

export interface Scene {
  title: string;
  settings: Settings;
}

const scene = (title: string, settings: Partial<Settings>): Scene => ({
  title,
  settings: { ...DEFAULTS, ...settings },
});

export const SCENES = {
  globe: scene('Globe', {}),
  dungeon: scene('Dungeon', {
    shape: 'rectangle',
    pattern: 'square',
    fill: 'rooms',
    size: 48,
    seed: 3,
    radius: 10,
    fog: true,
  }),
  battlefield: scene('Battlefield', {
    shape: 'rectangle',
    fill: 'battlefield',
    size: 34,
    seed: 5,
    points: 5,
    radius: 9,
    heights: 'tabletop',
  }),
  house: scene('House', {
    shape: 'rectangle',
    pattern: 'square',
    fill: 'house',
    size: 22,
    points: 4,
    radius: 14,
    isometric: true,
  }),
  crowd: scene('Crowd', {
    shape: 'bicylinder',
    pattern: 'square',
    fill: 'caves',
    size: 56,
    seed: 2,
    points: 4,
    radius: 6,
    crowd: true,
  }),
};

export type SceneName = keyof typeof SCENES;

/** The scene whose world these settings make, if any does. */
export function sceneOf(settings: Settings): SceneName | undefined {
  return (Object.keys(SCENES) as SceneName[]).find((name) =>
    sameWorld(SCENES[name].settings, settings),
  );
}
