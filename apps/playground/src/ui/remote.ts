import wasmUrl from 'tilelore/tilelore.wasm?url';
import type { CanvasName, Canvases, Layout } from '../draw/renderer.js';
import type { MapFiles } from '../model/session.js';
import type { Work } from '../model/work.js';
import type { Commands } from '../worker/commands.js';
import type { Facts, FromWorker, Method, News } from '../worker/protocol.js';

export type Result<Name extends Method> = Promise<Awaited<ReturnType<Commands[Name]>>>;

/** The failure of a call to a worker that has been ended. */
export class Ended extends Error {}

/** The library is compiled once, and every worker shares its code. */
let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(wasmUrl);
  if (!response.ok) throw new Error(`The server answered with status ${response.status}.`);
  return WebAssembly.compile(await response.arrayBuffer());
}

const newCanvas = (size = {}) => Object.assign(document.createElement('canvas'), size);

/**
 * One world, in a worker of its own that draws straight onto canvases of the page. So no work
 * freezes the page, a failure leaves the last world as it was, and ending it frees all its memory.
 */
export class Remote {
  readonly canvases: Record<CanvasName, HTMLCanvasElement> = {
    map: newCanvas(),
    view3d: newCanvas(),
    minimap: newCanvas(),
    sideView: newCanvas({ width: 640, height: 128 }),
  };
  readonly #worker = new Worker(new URL('../worker/main.ts', import.meta.url), { type: 'module' });
  readonly #waiting = new Map<
    number,
    { resolve(value: unknown): void; reject(error: Error): void }
  >();
  #calls = 0;
  #failure: Error | undefined;

  constructor(public onNews: (news: News) => void) {
    this.#worker.addEventListener('message', ({ data }: MessageEvent<FromWorker>) => {
      if (data.kind !== 'reply' && data.kind !== 'failure') return this.onNews(data);
      const call = this.#waiting.get(data.id);
      this.#waiting.delete(data.id);
      if (data.kind === 'reply') call?.resolve(data.value);
      else call?.reject(new Error(data.message));
    });
    this.#worker.addEventListener('error', ({ message }) =>
      this.end(new Error(message || 'The page cannot load its own script.')),
    );
  }

  async open(work: Work, files: MapFiles | undefined, layout: Layout): Promise<Facts> {
    const wasm = await (compiled ??= compile()).catch((error: unknown) => {
      compiled = undefined;
      throw error;
    });
    const canvases = Object.fromEntries(
      Object.entries(this.canvases).map(([name, canvas]) => [
        name,
        canvas.transferControlToOffscreen(),
      ]),
    ) as Canvases;
    const opening = { wasm, work, files, canvases, layout };
    return this.#post('open', [opening], Object.values(canvases)) as Promise<Facts>;
  }

  call<Name extends Method>(method: Name, ...values: Parameters<Commands[Name]>): Result<Name> {
    return this.#post(method, values) as Result<Name>;
  }

  end(failure: Error = new Ended()): void {
    this.#failure ??= failure;
    this.#worker.terminate();
    for (const call of this.#waiting.values()) call.reject(failure);
    this.#waiting.clear();
  }

  #post(method: string, values: unknown[], transfer: Transferable[] = []): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      this.#waiting.set(++this.#calls, { resolve, reject });
      this.#worker.postMessage({ id: this.#calls, method, values }, transfer);
    });
  }
}
