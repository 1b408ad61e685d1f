/** A worker runs one world: its generation, its questions and its drawing. */
import { init } from 'tilelore';
import { openSession } from '../model/session.js';
import { Commands } from './commands.js';
import type { Facts, FromWorker, Opening, ToWorker } from './protocol.js';
import { Stage } from './stage.js';

const post = (message: FromWorker) => postMessage(message);
const progress = (doing: string, share: number) => post({ kind: 'progress', doing, share });

let running: { stage: Stage; commands: Commands } | undefined;

async function open({ wasm, work, files, canvases, layout }: Opening): Promise<Facts> {
  await init(wasm);
  const session = await openSession(work, files, progress);
  progress('Drawing', 0.8);
  const stage = new Stage(session, canvases, layout, post);
  running = { stage, commands: new Commands(stage, progress) };
  const { tools, levels, isBuilding, holes } = session.game.board;
  const hasView3d = !!stage.renderer.view3d;
  return {
    work: stage.work,
    reading: session.reading,
    tools,
    levels,
    isBuilding,
    holes,
    hasView3d,
  };
}

/** A command's reply waits for the frame that shows its effect. */
async function run({ method, values }: ToWorker): Promise<unknown> {
  if (method === 'open') return open(values[0] as Opening);
  if (!running) throw new Error('No world is open.');
  const { stage, commands } = running;
  const value: unknown = Reflect.apply(commands[method], commands, values);
  return (await Promise.all([value, stage.update()]))[0];
}

addEventListener('message', ({ data }: MessageEvent<ToWorker>) => {
  run(data).then(
    (value) => post({ kind: 'reply', id: data.id, value }),
    (error: unknown) => {
      const message = error instanceof Error ? error.message : String(error);
      post({ kind: 'failure', id: data.id, message });
    },
  );
});
