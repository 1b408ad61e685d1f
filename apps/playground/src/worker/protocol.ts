/** The messages between the page and the worker that runs one world. */
import type { Canvases, Layout } from '../draw/renderer.js';
import type { Answer, AnswerName } from '../model/answers.js';
import type { Sizes } from '../model/questions.js';
import type { MapFiles, Reading } from '../model/session.js';
import type { Tool } from '../model/tools.js';
import type { Work } from '../model/work.js';
import type { Commands } from './commands.js';

export interface Opening {
  wasm: WebAssembly.Module;
  work: Work;
  files?: MapFiles;
  canvases: Canvases;
  layout: Layout;
}

/** What the page needs to know about a world once. */
export interface Facts {
  work: Work;
  reading?: Reading;
  tools: Tool[];
  levels: number;
  isBuilding: boolean;
  holes: 'paper' | 'tunnel' | undefined;
  hasView3d: boolean;
}

/** What the page shows besides the canvases. */
export interface Report {
  answers: Partial<Record<AnswerName, Omit<Answer, 'memo'>>>;
  sizes: Sizes;
  level: number;
  hasMinimap: boolean;
  hasSideView: boolean;
}

export type Method = keyof Commands;

export type ToWorker =
  | { id: number; method: 'open'; values: [Opening] }
  | { id: number; method: Method; values: unknown[] };

export type News =
  | { kind: 'progress'; doing: string; share: number }
  | { kind: 'work'; work: Work }
  | { kind: 'report'; report: Report };

export type FromWorker =
  | News
  | { kind: 'reply'; id: number; value: unknown }
  | { kind: 'failure'; id: number; message: string };
