/** Each question that the page asks the library, as data from which its code is written. */
import type { Heights, Span, SurfaceInfo, ViewOptions } from 'tilelore';
import type { Recipe } from './maps/recipe.js';

/** What a language needs to write a cell's number as coordinates. */
export type Sizes = Pick<SurfaceInfo, 'flat' | 'width' | 'height' | 'levels' | 'cellCount'>;

export interface Climbing {
  maxClimb: number;
  maxDrop: number;
  climbCost: number;
}

export interface Rules {
  climbing?: Climbing;
  /** The search knows only the cells of a set named `explored`. */
  fog?: boolean;
  allies?: number[];
  occupied?: number[];
}

/** Taking ship, landing, and fording a river each end the turn. */
export const TURN_RULES = { embarkingStops: true, landingStops: true, tollsStop: true };

/** A path takes the unexplored for open ground, and gets as near as it can to a goal out of reach. */
export const pathOptions = ({ fog }: Pick<Rules, 'fog'>) =>
  ({ unknown: fog ? 'open' : undefined, nearest: true }) as const;

export interface Questions {
  make: Recipe & { afterwards?: string };
  load: { name: string; solid?: string[] };
  path: { from: number; to: number; rules: Rules };
  turns: { from: number; to: number; points: number; rules: Rules };
  range: { from: number; points: number; rules: Rules };
  fov: { from: number; radius: number; heights?: Heights };
  sight: { from: number; to: number; heights?: Heights };
  sight3d: { from: Span; to: Span };
  flow: { goal: number; rules: Rules };
  army: { soldiers: number[]; goal: number; rules: Rules };
  shot: { from: number; to: number; heights?: Heights };
  light: { torch: Record<'cell' | 'radius' | 'red' | 'green' | 'blue', number> };
  borders: { cities: number[]; limit: number };
  view: { centre: number; options: ViewOptions };
}

export type Question = {
  [Kind in keyof Questions]: { kind: Kind } & Questions[Kind];
}[keyof Questions];
