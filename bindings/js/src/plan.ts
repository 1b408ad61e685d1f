/** Multi-agent pathfinding: collision-free paths for many units at once. */
import * as abi from './abi.js';
import { uint } from './errors.js';
import { putWritten, writeRules } from './kept-rules.js';
import { c, copyWords, out, wordAt } from './memory.js';
import type { Outcome } from './paths.js';
import type { MoveRules } from './rules.js';
import { ask, type World } from './world.js';

export type PlanOptions = abi.tlr_crowd_plan_options_given;

export interface PathRequest {
  from: number;
  to: number;
  rules?: MoveRules;
}

export interface CrowdPlan extends Omit<
  abi.tlr_crowd_plan,
  'paths' | 'count' | 'cost' | 'lowerBound'
> {
  /** 'partial' means that the search budget ran out. The paths are free of collisions even so. */
  status: Outcome;
  /** For each request, the unit's cell at step 0, 1, 2 and so on. A repeat is a wait. */
  paths: Uint32Array[];
  /** The sum of the steps at which the units stop for good. */
  cost: number;
  /** The sum of the fewest steps that each unit would need alone. */
  lowerBound: number;
}

function putRequests(world: World, requests: readonly PathRequest[]): number {
  const written = new Map<MoveRules | undefined, number>([[undefined, 0]]);
  return abi.tlr_path_request.putAll(requests, 'the requests', (request) => {
    const rules =
      written.get(request.rules) ?? putWritten(writeRules(world, request.rules as MoveRules));
    written.set(request.rules, rules);
    return abi.tlr_path_request.put(request, {
      from: uint(request.from),
      to: uint(request.to),
      rules,
    });
  });
}

/** Plans paths for many units together, so that no two overlap, swap places or cross. */
export function planCrowd(
  world: World,
  requests: readonly PathRequest[],
  options: PlanOptions = {},
): CrowdPlan {
  const status = ask(world, (query) => {
    const all = putRequests(world, requests);
    return c.tlr_plan_crowd(
      query,
      all,
      requests.length,
      abi.tlr_crowd_plan_options.put(options),
      out,
    );
  }) as Outcome;
  const { paths, count, ...rest } = abi.tlr_crowd_plan.read(wordAt(out));
  const timed = abi.tlr_timed_path.readAll(paths, count);
  return {
    ...rest,
    status,
    paths: timed.map((path) => copyWords(path.cells, path.count)),
  } as CrowdPlan;
}
