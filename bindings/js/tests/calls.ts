import * as tl from 'tilelore';
import { drawn } from './support.js';

/** One of each object, and a good call of everything that takes arguments. */
export function sampleCalls() {
  const world = drawn(['....', '.#..', '....']);
  world.addLayer('owner');
  const { surface } = world;
  const [set, mover, field] = [
    new tl.CellSet(world, [0, 1]),
    new tl.Mover(world),
    new tl.Field(world),
  ];
  const [range, projector] = [new tl.MoveRange(world), new tl.Projector(world)];
  const view = projector.view(0);
  const [fog, lights, crowd] = [new tl.Fog(world), new tl.LightMap(world), new tl.Crowd(world)];
  const [scene, route] = [new tl.Scene(world), new tl.Route(world)];
  const search = new tl.PathSearch(world, 0, 3, { mover, occupied: set });
  const screen = new tl.Screen(world);
  const object = scene.add({ cell: 0 });
  const viewer = { cell: 0, radius: 2, rules: { arc: 90 } };
  const unit = { speed: 2, rules: { mover, occupied: set } };
  crowd.add(11, unit);
  const move = { mover, explored: set, occupied: set, stepCost: () => 1, leastShare: 0 };
  const sight = { peek: true, heights: { eye: 1 } };
  const span = { cell: 1, z: 1, height: 1 };
  const point = { x: 1, y: 1 };
  const gen = {
    seed: 1,
    stages: ['height'],
    rules: [0, 4].map((i) => tl.defaultTerrainRules()[i]),
  };
  const make = {
    World: (...a: [never]) => new tl.World(...a).dispose(),
    Mover: (...a: [never]) => new tl.Mover(...a),
    Crowd: (...a: [never]) => new tl.Crowd(...a).dispose(),
    Screen: (...a: [never]) => new tl.Screen(...a),
    PathSearch: (...a: [never, never, never]) => new tl.PathSearch(...a).run(),
    Projector: (...a: [never]) => new tl.Projector(...a),
  };
  const calls: [owner: object, method: string, ...values: unknown[]][] = [
    [make, 'World', { shape: 'cylinder', width: 3, height: 3 }],
    [make, 'Mover', world, { size: 1, terrainCosts: [1] }],
    [make, 'Projector', world, { snap: 1 }],
    [tl.World, 'load', world.save(), { maxCells: 99 }],
    [world, 'copyCells', world.clone(), [1]],
    [world, 'setEdge', 0, 1, 'sight'],
    [world, 'setLink', 0, 3, 1],
    [world, 'setValue', 'owner', 0, 1],
    [world, 'setLayer', 'terrain', new Uint8Array(12)],
    [world, 'nameTerrain', 1, 'sea', { water: true }],
    [world, 'layer', 'cost'],
    [surface, 'step', 0, 1],
    [surface, 'cellAtPoint', point, 0],
    [surface, 'cellNear', { ...point, z: 0 }],
    [set, 'add', [1]],
    [set, 'merge', set],
    [range, 'find', 0, 3, { ...move, zones: set }],
    [range, 'pathTo', 0],
    [field, 'find', [0], { ...move, headStarts: [1] }],
    [field, 'add', field, 1],
    [field, 'setValues', new Float64Array(12)],
    [field, 'step', 0, move],
    [field, 'flow', move],
    [projector, 'view', 0, { previous: view, width: 3 }],
    [view, 'tile', 0],
    [view, 'tileAt', point],
    [view, 'tilesToRedraw', 0],
    [tl, 'disc', world, 0, 1],
    [tl, 'findPath', world, 0, 3, move],
    [tl, 'canReach', world, 0, 3, move],
    [tl, 'lastSearch', world],
    [tl, 'checkStep', world, 0, 1, move],
    [tl, 'nearestOpen', world, 0, move],
    [tl, 'findTurns', world, 0, 3, 2, move],
    [tl, 'canSee', world, 0, 3, sight],
    [field, 'settle', move],
    [field, 'flee', 1.2, move],
    [tl, 'findPathToAny', world, 0, [3], move],
    [tl, 'findBest', world, 0, () => 1, 1, move],
    [tl, 'findWaypoints', world, 0, 3, move],
    [tl, 'splitPath', world, [0, 1], 2, move],
    [tl, 'addZones', world, [0], set, move],
    [tl, 'fieldOfView', world, 0, 3, { ...sight, arc: 90 }],
    [tl, 'fieldOfViewInto', new Uint32Array(12), world, 0, 3],
    [tl, 'mergeFieldsOfView', world, [{ cell: 0, radius: 2, rules: sight }], { visible: set }],
    [tl, 'lineOfSight', world, 0, 3, sight],
    [tl, 'sightBetween', world, point, point, sight],
    [tl, 'canSeeEach', world, [0, 3], sight],
    [tl, 'line', world, 0, 3, { method: 'exact' }],
    [tl, 'setFeatures', world, 0, [{ kind: 'woods', height: 1 }]],
    [tl, 'addSpans', world, [span]],
    [tl, 'setItem', world, 1, [span]],
    [tl, 'placePrefab', world, 1, [{ ...point, z: 0 }], 0, 0],
    [tl, 'sight3d', world, span, { item: 1 }, { range: 5 }],
    [tl, 'canSee3d', world, span, span, { range: 5 }],
    [tl, 'removeSpans', world, [span]],
    [make, 'Crowd', world, { budget: 9 }],
    [make, 'Screen', world, { cellWidth: 8 }],
    [make, 'PathSearch', world, 0, 3, { size: 1, sight: { peek: true } }],
    [search, 'run', 1],
    [screen, 'pixelToCell', point, { clamp: true }],
    [screen, 'cornerToPixel', 0, 1],
    [set, 'setMask', new Uint8Array(12).fill(1, 0, 2)],
    [set, 'restore', set.save()],
    [mover, 'prepare', { progress: () => true }],
    [route, 'find', 0, 3, { opens: [{ kind: 1 }] }],
    [route, 'nextLeg', 0, { size: 1 }],
    [route, 'clone', world],
    [tl.Route, 'load', world, route.save()],
    [crowd, 'change', 0, unit],
    [crowd, 'send', [0], 3, 'keep'],
    [crowd, 'tick'],
    [crowd, 'route', 0],
    [crowd, 'clone', world],
    [tl.Crowd, 'load', world, crowd.save([unit.rules]), [unit.rules]],
    [tl, 'planCrowd', world, [{ from: 0, to: 3, rules: { size: 1 } }], { seed: 1 }],
    [scene, 'add', { position: point, body: { width: 1 } }],
    [scene, 'send', [object], 3, unit],
    [object, 'walkTo', point, unit],
    [object, 'moveTo', 0],
    [object, 'nudge', { mover }],
    [scene, 'update', 0.1],
    [scene, 'pick', { screen: { cellWidth: 8 } }, point],
    [fog, 'setViewer', 1, viewer],
    [fog, 'explore', set],
    [tl.Fog, 'load', world, fog.save()],
    [lights, 'setLight', 1, viewer],
    [lights, 'atEach', [0], set],
    [lights, 'face', 5, 0],
    [tl, 'findShot', world, { cell: 0 }, 3, sight],
    [tl, 'countThreats', world, [viewer], [0]],
    [tl, 'exposure', world, 0, 2, sight],
    [tl, 'findArea', world, 0, 2, sight],
    [tl, 'outline', world, [0]],
    [tl, 'neighbourMasks', world, { cells: [0], set }],
    [tl, 'openedDoors', world, [0, 1], { size: 1 }],
    [tl, 'canSeeEach3d', world, [{ from: span, to: span }]],
    [tl, 'setLowWall', world, 0, 1, { height: 1 }],
    [tl, 'setRoad', world, 0, 1, 1],
    [tl, 'door', world, 0, 1],
    [tl, 'attach', world, 'a', new Uint8Array(1)],
    [tl, 'scroll', world.clone(), 1, 0, [world]],
    [tl, 'cloneWithMovers', world, [mover]],
    [tl, 'turnWalker', world, { cell: 0, facing: 1 }, 1],
    [tl, 'worldFromGraph', { first: [0, 1, 2], neighbours: [1, 0], backs: [0, 0] }],
    [
      tl,
      'worldFromMesh',
      { vertices: [0, 0, 0, 1, 0, 0, 0, 1, 0], first: [0, 3], indices: [0, 1, 2] },
    ],
    [tl, 'generateWorld', world.clone(), gen],
    [tl, 'generateDungeon', world.clone(), { minRoom: 3, templates: [{ rows: '.', count: 0 }] }],
  ];
  const run = ([owner, method, ...values]: (typeof calls)[0]) =>
    (owner as Record<string, (...values: unknown[]) => unknown>)[method](...values);
  const handles = [
    world,
    set,
    mover,
    field,
    range,
    projector,
    view,
    fog,
    lights,
    crowd,
    scene,
    route,
    search,
  ];
  return { handles, calls, run };
}
