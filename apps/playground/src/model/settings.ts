/** The playground's settings. The form and the link are both made from these tables. */

export const CHOICES = {
  shape: {
    sphere: 'Sphere',
    donut: 'Donut',
    block: 'Block',
    rectangle: 'Rectangle',
    cylinder: 'Cylinder',
    'cylinder-y': 'Cylinder, north-south',
    bicylinder: 'Bicylinder',
    mobius: 'Möbius strip',
    'mobius-paper': 'Möbius strip with holes',
    'mobius-tunnel': 'Möbius strip with tunnels',
    klein: 'Klein bottle',
    'klein-paper': 'Klein bottle with holes',
    'klein-tunnel': 'Klein bottle with tunnels',
  },
  pattern: { square: 'Squares', hex: 'Hexes', triangle: 'Triangles' },
  fill: {
    continents: 'Continents',
    empire: 'Empires',
    battlefield: 'Battlefield',
    rooms: 'Rooms',
    caves: 'Caves',
    house: 'House',
    fort: 'Fort',
    hideout: 'Hideout',
    empty: 'Empty',
  },
  heights: { geometric: 'A true line', tabletop: 'Tabletop rule', ignored: 'Ignore heights' },
  projection: { best: 'Best', graph: 'Unfolded', rays: 'Straight ahead' },
  generator: { 1: 'Through tiles', 2: 'Between tiles' },
} as const;

/** The least and the most of each number. A world has about size × size cells. */
export const LIMITS = {
  size: [12, 500],
  seed: [0, 999_999_999],
  points: [0, 40],
  radius: [0, 40],
} as const;

export const SWITCHES = ['isometric', 'fog', 'crowd', 'army', 'range', 'fov', 'sight'] as const;

/** The most cells that a file may have. */
export const MAX_CELLS = 2048 * 2048;

type Choices = typeof CHOICES;

export type Settings = {
  [Name in keyof Choices]: `${keyof Choices[Name] & (string | number)}`;
} & Record<keyof typeof LIMITS, number> &
  Record<(typeof SWITCHES)[number], boolean>;

export const DEFAULTS: Settings = {
  shape: 'sphere',
  pattern: 'hex',
  fill: 'continents',
  size: 114,
  seed: 7,
  points: 6,
  radius: 7,
  heights: 'geometric',
  projection: 'best',
  generator: '2',
  isometric: false,
  fog: false,
  crowd: false,
  army: false,
  range: false,
  fov: false,
  sight: false,
};

/** A change to one of these makes a new world. */
export const WORLD_SETTINGS = ['shape', 'pattern', 'fill', 'size', 'seed', 'generator'] as const;

/** These maps are drawn by hand, so no shape, pattern, size or seed applies to them. */
export function hasFixedPlan({ fill }: Settings): boolean {
  return fill === 'house' || fill === 'fort' || fill === 'hideout';
}

/** A setting as the text that readSettings() reads. */
export const settingText = (value: unknown): string =>
  String(typeof value === 'boolean' ? +value : value);

/** Quotes text from a link or a file, shortened to fit in a message. */
export function quoted(text: string): string {
  return `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;
}

export function readWhole(name: string, text: string, least: number, most: number): number {
  const value = /^\d+$/.test(text) ? Number(text) : NaN;
  if (value >= least && value <= most) return value;
  const fault = value > most ? 'is too large' : 'will not do';
  throw new Error(
    `The ${name} ${quoted(text)} ${fault}: give a whole number from ${least} to ${most}.`,
  );
}

/** Reads each setting that `textOf` has, and takes the rest from `base`. */
export function readSettings(base: Settings, textOf: (name: string) => string | null): Settings {
  const read: Record<string, string | number | boolean> = {};
  for (const [name, labels] of Object.entries(CHOICES)) {
    const text = textOf(name)?.trim().toLowerCase();
    if (text === undefined) continue;
    if (!Object.hasOwn(labels, text)) {
      throw new Error(
        `There is no ${name} ${quoted(text)}. Try ${Object.keys(labels).join(', ')}.`,
      );
    }
    read[name] = text;
  }
  for (const [name, [least, most]] of Object.entries(LIMITS)) {
    const text = textOf(name)?.trim();
    if (text !== undefined) read[name] = readWhole(name, text, least, most);
  }
  for (const name of SWITCHES) {
    const text = textOf(name)?.trim();
    if (text !== undefined) read[name] = readWhole(`switch ${name} at`, text, 0, 1) === 1;
  }
  return { ...base, ...read };
}
