/** Where a map's files come from: the caller's memory, a web server or the disk. */
import { record, refuse, TileloreError } from '../errors.js';
import type { Disk } from '../load.js';
import type { Bytes } from '../memory.js';
import type { FileSystem } from './reader.js';

export type FileContent = string | Bytes | Blob;

/** Files by their paths, or the File objects of a drop or of an <input>. */
export type Files =
  File | Iterable<File> | Record<string, FileContent> | ReadonlyMap<string, FileContent>;

/** The most files that one map may ask a server for. */
const MOST_FETCHES = 1000;

function missing(cause: string): never {
  throw new Error(cause);
}

function entriesOf(files: Files): [string, FileContent][] {
  if (files instanceof Map) return [...files];
  const all = files instanceof Blob ? [files] : files;
  if (!(Symbol.iterator in Object(all)) || ArrayBuffer.isView(all))
    return Object.entries(record(all, 'the files'));
  return Array.from(all as Iterable<File>, (file) =>
    file instanceof Blob && file.name
      ? [file.webkitRelativePath || file.name, file]
      : refuse('each file', 'a File', file),
  );
}

async function bytesOf(content: FileContent, path: string): Promise<Uint8Array> {
  if (typeof content === 'string') return new TextEncoder().encode(content);
  if (content instanceof Uint8Array) return content;
  if (content instanceof ArrayBuffer) return new Uint8Array(content);
  if (!(content instanceof Blob)) refuse(path, 'text, bytes or a Blob', content);
  try {
    return new Uint8Array(await content.arrayBuffer());
  } catch (error) {
    throw new TileloreError('file', `${path}: ${(error as Error).message}`);
  }
}

export async function readAll(files: Files): Promise<Map<string, Uint8Array>> {
  const all = new Map<string, Uint8Array>();
  for (const [path, content] of entriesOf(files)) {
    if (typeof path !== 'string') refuse('a path', 'text', path);
    if (all.has(path)) throw new TileloreError('argument', `two files have the path ${path}`);
    all.set(path, await bytesOf(content, path));
  }
  return all;
}

const baseName = (path: string) => path.replace(/.*[/\\]/, '').toLowerCase();

/**
 * C looks among the given files first, by their whole paths. Dropped files have lost their folders,
 * so a path that it misses is matched to a file that has only that name.
 */
export function looseFiles(files: Map<string, Uint8Array>): FileSystem {
  const loose = new Map([...files].map(([path, bytes]) => [path.toLowerCase(), bytes]));
  return {
    read: (path) =>
      loose.get(baseName(path)) ?? missing('it is not among the files that were given'),
    list: () => [],
  };
}

export function diskFiles(disk: Disk): FileSystem {
  return { read: (path) => disk.read(path), list: (folder) => disk.list(folder) };
}

/** A reader cannot wait, so this notes each file that it lacks, for fetchMissing(). */
export class WebFiles implements FileSystem {
  readonly #url: URL;
  readonly #fetched = new Map<string, Uint8Array | string>();
  readonly #wanted = new Set<string>();

  constructor(url: URL) {
    this.#url = url;
    this.#wanted.add(this.path);
  }

  /** The path of the map itself. */
  get path(): string {
    return decodeURIComponent(this.#url.pathname).replace(/\/+/g, '/');
  }

  read(path: string): Uint8Array {
    const known = this.#fetched.get(path);
    if (known === undefined && path.startsWith('/')) this.#wanted.add(path);
    return known instanceof Uint8Array ? known : missing(known ?? 'it is not on the server');
  }

  list(): string[] {
    return [];
  }

  /** Only the path changes, so a map can reach no server but its own. */
  async #fetch(path: string): Promise<Uint8Array | string> {
    const url = new URL(this.#url);
    url.pathname = path.split('/').map(encodeURIComponent).join('/');
    try {
      const response = await fetch(path === this.path ? this.#url : url);
      if (!response.ok) return `the server answered with status ${response.status}`;
      return new Uint8Array(await response.arrayBuffer());
    } catch (error) {
      return (error as Error).message;
    }
  }

  /** Fetches the files that have been asked for since the last call. Returns false if none was. */
  async fetchMissing(): Promise<boolean> {
    const paths = [...this.#wanted];
    this.#wanted.clear();
    if (this.#fetched.size + paths.length > MOST_FETCHES) {
      throw new TileloreError(
        'limit',
        `${this.path}: it refers to more than ${MOST_FETCHES} files`,
      );
    }
    await Promise.all(paths.map(async (path) => this.#fetched.set(path, await this.#fetch(path))));
    return paths.length > 0;
  }
}
