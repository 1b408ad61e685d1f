/** Opens Tiled, LDtk, Moving AI, text, CSV, PNG and other maps, with the readers of the C library. */
import * as abi from '../abi.js';
import { list, record, refuse, TileloreError, uint } from '../errors.js';
import { disk, init } from '../load.js';
import { c, collectBytes, copyWords, putBytes, putText, scratch, textAt } from '../memory.js';
import { withModule, wordAt, type Module } from '../memory.js';
import { withError } from '../status.js';
import { World } from '../world.js';
import { diskFiles, looseFiles, readAll, WebFiles, type Files } from './files.js';
import { checkInReader, startReader, type FileSystem } from './reader.js';
import { readTiled, type TiledMap } from './tiled.js';

export type { FileContent, Files } from './files.js';
export { initMaps } from './reader.js';
export type {
  Properties,
  Property,
  TiledChunk,
  TiledLayer,
  TiledMap,
  TiledObject,
  TiledPart,
  TiledTile,
} from './tiled.js';

/** Something in a file that can be taken as blocking, such as a character, a colour or a layer. */
export type Choice = abi.tlr_choice;
export type MapFormat = Omit<abi.tlr_format, 'writable'>;
export type GridOptions = abi.tlr_grid_options_given;

/** Gives an effect to the tiles and objects that `what` selects, such as "layer:Walls". */
export type TiledRule = Omit<abi.tlr_tiled_rule, 'cost'> & { cost?: number };

export interface TiledOptions extends Omit<abi.tlr_tiled_options_given, 'ruleCount'> {
  /** A rule replaces the default rules for its effect. */
  rules?: readonly TiledRule[];
}

export interface MapOptions extends Omit<abi.tlr_load_options_given, 'solid' | 'fileCount'> {
  /** Which of several files is the map. By default it is chosen by its extension. */
  main?: string;
  /**
   * What blocks, in place of the reader's guess: the selectors of choices. 'usual' keeps the guess
   * as well, and 'not:' before a selector leaves that choice open.
   */
  solid?: string | readonly string[];
  /** Options for a Tiled or LDtk map. */
  tiled?: TiledOptions;
  /** A map of more cells than this is refused before it takes any of the memory that worlds share. */
  maxCells?: number;
}

export interface LoadedMap {
  world: World;
  /** The path of the file that was opened. */
  name: string;
  /** The format's name, such as "Tiled map". */
  format: string;
  /** Sentences that the user should see, because the world may differ from what they expect. */
  warnings: string[];
  /** Sentences on how the file was read. */
  notes: string[];
  /** What can be taken as blocking, by kind and then by falling number of cells. */
  choices: Choice[];
  /** The file is ambiguous about what blocks, or nothing or everything in it blocks. */
  needsChoice: boolean;
  /** True for Freeciv's isometric hexes, where tile x,y is the world's cell 2x + y % 2, y / 2. */
  interleaved: boolean;
  /** The layers, objects and pixels of a Tiled or LDtk map. */
  tiled: TiledMap | undefined;
}

/** A map whose world is still the bytes of a .tlw file. */
type ReadMap = Omit<LoadedMap, 'world'> & { bytes: Uint8Array };

/** Files with these extensions often come with a map without being one. The likelier map is first. */
const RANKS = [['.world', '.ldtk'], [], ['.json'], ['.csv', '.tsv', '.txt'], ['.png']];
const USUAL_RANK = 1;

const NO_FILES = looseFiles(new Map());

function putTiled(options: TiledOptions): number {
  const { rules = [] } = record(options, 'tiled');
  const converted = { rules: abi.tlr_tiled_rule.putAll(rules, 'the rules') };
  return abi.tlr_tiled_options.put(options, converted, { ruleCount: rules.length });
}

function putSolid(solid: string | readonly string[]): number {
  if (typeof solid === 'string') return putText(solid, 'solid');
  const lines = Array.from(list(solid, 'solid'), (line) =>
    typeof line === 'string' ? line : refuse('a selector', 'text', line),
  );
  return putText(lines.join('\n') || 'none', 'solid');
}

function putFiles(files: Map<string, Uint8Array>): number {
  const all = [...files].map(([path, bytes]) => ({ path, bytes }));
  return abi.tlr_memory_file.putAll(all, 'the files', ({ path, bytes }) =>
    abi.tlr_memory_file.put({ path, size: bytes.length }, { bytes: putBytes(bytes) }),
  );
}

function describe(module: Module, address: number): Omit<ReadMap, 'name' | 'bytes'> {
  const details = abi.tlr_file_details.read(address);
  const texts = (array: number, count: number) => Array.from(copyWords(array, count), textAt);
  return {
    format: details.format,
    warnings: texts(details.warnings, details.warningCount),
    notes: texts(details.notes, details.noteCount),
    choices: abi.tlr_choice.readAll(details.choices, details.choiceCount),
    needsChoice: details.needsChoice,
    interleaved: details.interleaved,
    tiled: details.tiled ? readTiled(module, details.tiled) : undefined,
  };
}

function saveWorld(world: number, name: string, maxCells = Infinity): Uint8Array {
  const count = c.tlr_world_cell_count(world);
  if (maxCells !== Infinity && count > uint(maxCells, 'maxCells')) {
    throw new TileloreError(
      'limit',
      `${name}: it has ${count} cells, and the limit is ${maxCells}`,
    );
  }
  return collectBytes((...to) => checkInReader(c.tlr_world_save(world, ...to)));
}

async function read(
  name: string,
  options: MapOptions,
  system: FileSystem,
  files = new Map<string, Uint8Array>(),
): Promise<ReadMap> {
  const { solid, tiled, maxCells, ...rest } = options;
  const module = await startReader(system);
  return withModule(module, () => {
    const [world, details] = [scratch(4), scratch(4)];
    const converted = {
      solid: solid === undefined ? 0 : putSolid(solid),
      tiled: tiled === undefined ? 0 : putTiled(tiled),
    };
    const internal = {
      details,
      files: putFiles(files),
      fileCount: files.size,
      host: c.hostPointer(),
    };
    withError((error) => {
      const settings = abi.tlr_load_options.put(rest, converted, { ...internal, error });
      return c.tlr_load(putText(name, 'the path'), settings, world);
    });
    const bytes = saveWorld(wordAt(world), name, maxCells);
    return { name, bytes, ...describe(module, wordAt(details)) };
  });
}

/** The files that are likeliest to be the map. If none has a known extension, the reader says so. */
async function candidates(paths: string[]): Promise<string[]> {
  if (!paths.length) throw new TileloreError('argument', 'no file was given');
  const ranks = withModule(await startReader(NO_FILES), () =>
    paths.map((path) => {
      const format = c.tlr_format_of(putText(path, 'a path'));
      if (!format) return RANKS.length;
      const rank = RANKS.findIndex((all) => all.includes(abi.tlr_format.read(format).extension));
      return rank < 0 ? USUAL_RANK : rank;
    }),
  );
  const best = ranks.reduce((a, b) => Math.min(a, b));
  const likeliest = paths.filter((_, i) => ranks[i] === best);
  // Only its content tells a .json map from a .json tileset.
  return RANKS[best]?.includes('.json') ? likeliest : likeliest.slice(0, 1);
}

async function readFiles(
  given: Files,
  main: string | undefined,
  options: MapOptions,
): Promise<ReadMap> {
  const files = await readAll(given);
  const errors: unknown[] = [];
  for (const name of main === undefined ? await candidates([...files.keys()]) : [main]) {
    try {
      return await read(name, options, looseFiles(files), files);
    } catch (error) {
      errors.push(error);
    }
  }
  throw errors[0];
}

async function readFromWeb(url: URL, options: MapOptions): Promise<ReadMap> {
  const files = new WebFiles(url);
  await files.fetchMissing();
  for (;;) {
    const attempt = read(files.path, options, files);
    await Promise.allSettled([attempt]);
    if (!(await files.fetchMissing())) return attempt;
  }
}

function readNamed(source: string | URL, options: MapOptions): Promise<ReadMap> {
  if (disk?.has(source)) return read(disk.pathOf(source), options, diskFiles(disk));
  if (/^[a-z-]+:[a-z_]+=/i.test(String(source))) return read(String(source), options, NO_FILES);
  const url = new URL(source, globalThis.document?.baseURI ?? globalThis.location?.href);
  if (!/^https?:$/.test(url.protocol)) refuse('the address', 'one of HTTP', String(source));
  return readFromWeb(url, options);
}

/**
 * Opens a map, and whatever files it refers to. `source` is a path in Node, a URL, a shape such as
 * "sphere:radius=30,pattern=hex", or the files themselves. A file's extension names its format.
 */
export async function loadMap(
  source: string | URL | Files,
  options: MapOptions = {},
): Promise<LoadedMap> {
  const { main, ...rest } = record(options);
  const isNamed = typeof source === 'string' || source instanceof URL;
  if (isNamed && main !== undefined) refuse('main beside a path', 'left out', main);
  const reading = isNamed ? readNamed(source, rest) : readFiles(source, main, rest);
  const [{ bytes, ...map }] = await Promise.all([reading, init()]);
  return { world: World.load(bytes), ...map };
}

/** The formats that loadMap() reads, such as for the `accept` of an <input>. */
export async function mapFormats(): Promise<MapFormat[]> {
  return withModule(await startReader(NO_FILES), () => {
    const formats: MapFormat[] = [];
    for (let format; (format = c.tlr_format_at(formats.length));) {
      const { extension, name } = abi.tlr_format.read(format);
      formats.push({ extension, name });
    }
    return formats;
  });
}
