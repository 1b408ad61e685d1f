/** Replays api/golden.json, which every binding must reproduce exactly. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as tl from 'tilelore';
import { loadMap } from 'tilelore/maps';
import { ROOT } from './support.js';

const read = (name: string) => JSON.parse(readFileSync(join(ROOT, 'api', name), 'utf8'));
const COST_ONE = Number(read('api.json').macros.TLR_COST_ONE.value);
const BLOCKS = ['none', 'move', 'sight', 'both'] as const;

const camel = (name: string) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const whole = (steps: number) => (steps === Infinity ? null : Math.round(steps * COST_ONE));

type Step = Record<string, never> & { cells: number[]; rules?: object };

function rulesOf(world: tl.World, { rules = {} }: Step): object {
  const convert = (key: string, value: unknown) => {
    if (key === 'heights') return {};
    if (!Array.isArray(value)) return value;
    return key === 'terrain_costs'
      ? value.map((cost) => cost ?? Infinity)
      : new tl.CellSet(world, value);
  };
  return Object.fromEntries(
    Object.entries(rules).map(([key, value]) => [camel(key), convert(key, value)]),
  );
}

function player(world: tl.World): Record<string, (step: Step, rules: object) => unknown> {
  const [fog, crowd] = [new tl.Fog(world), new tl.Crowd(world)];
  return {
    set_blocks: ({ cells, value }) => cells.forEach((cell) => world.setBlocks(cell, BLOCKS[value])),
    set_cost: ({ cells, value }) => cells.forEach((cell) => world.setCost(cell, value)),
    set_terrain: ({ cells, value }) => cells.forEach((cell) => world.setTerrain(cell, value)),
    set_elevation: ({ cells, value }) => cells.forEach((cell) => world.setElevation(cell, value)),
    set_edge_blocks: ({ cell, slot, value }) => world.setEdge(cell, slot, BLOCKS[value]),
    set_link: ({ from, to, length }) => world.setLink(from, to, length),
    generate_world: ({ seed, land_percent }) =>
      tl.generateWorld(world, { seed, landPercent: land_percent }),
    generate_dungeon: ({ seed, style }) => tl.generateDungeon(world, { seed, style }),
    layer: ({ name }) => [...world.layer(camel(name))],
    path({ from, to }, rules) {
      const { status, cost, cells } = tl.findPath(world, from, to, rules);
      return { status, cost: whole(cost), cells: [...cells] };
    },
    range({ from, points }, rules) {
      const range = new tl.MoveRange(world).find(from, points, rules);
      const cells = [...range.cells()];
      return { cells, costs: cells.map((cell) => whole(range.cost(cell))) };
    },
    turns({ from, to, points }, rules) {
      const { status, pointsLeft, cells, turnOf } = tl.findTurns(world, from, to, points, rules);
      return { status, points_left: whole(pointsLeft), cells: [...cells], turn_of: [...turnOf] };
    },
    field({ sources }, rules) {
      const field = new tl.Field(world).find(sources, rules);
      const flow = [...field.flow(rules)].map((cell) => (cell === tl.NONE ? null : cell));
      return { values: [...field.values()].map(whole), flow };
    },
    line_of_sight: ({ from, to }, rules) => tl.canSee(world, from, to, rules),
    field_of_view: ({ from, radius }, rules) => [...tl.fieldOfView(world, from, radius, rules)],
    set_viewer: ({ id, cell, radius }) => fog.setViewer(id, { cell, radius }),
    update_fog() {
      fog.update();
      return { visible: [...fog.visible], explored: [...fog.explored.cells()] };
    },
    add_unit: ({ cell, goal }) => crowd.send(crowd.add(cell), goal),
    tick({ count }) {
      for (let i = 0; i < count; i++) crowd.tick();
      return { cells: [...crowd.frame().to], hash: crowd.hash.toString(16).padStart(16, '0') };
    },
  };
}

for (const { load, files, steps } of read('golden.json')) {
  test(load, async () => {
    const { world } = await loadMap(files, { main: load });
    const play = player(world);
    steps.forEach((step: Step, i: number) =>
      assert.deepEqual(play[step.do](step, rulesOf(world, step)), step.answer, `step ${i}`),
    );
  });
}
