/**
 * tilelore for JavaScript. Await init(), create a World, and pass it to findPath() or
 * fieldOfView().
 */
export type { Progress, Score, StepCost } from './callbacks.js';
export { TileloreError, type ErrorCode } from './errors.js';
export type { Blocks } from './struct.js';
export type { LayerArray, LayerName, Layers } from './layers.js';
export { NONE, type Bytes } from './memory.js';
export { init, version } from './load.js';
export type { WasmSource } from './load.js';
export type {
  Shape,
  Pattern,
  Layout,
  Point,
  Place,
  Vector,
  Coords,
  Step,
  SurfaceInfo,
  Topology,
  Polygons,
  Surface,
} from './surface.js';
export { World } from './world.js';
export type { WorldOptions, Link, TerrainKind } from './world.js';
export { CellSet, type Cells } from './cells.js';
export * from './attachments.js';
export * from './chunks.js';
export * from './custom.js';
export * from './screen.js';
export * from './hexes.js';
export * from './walkers.js';
export * from './edges.js';
export * from './buildings.js';
export * from './areas.js';
export * from './outlines.js';
export { Mover, cloneWithMovers } from './mover.js';
export type { Diagonals, DoorCost, MoverOptions, PrepareOptions } from './mover.js';
export { cachedIndexBytes, limitMoverCache, type MoverCacheLimits } from './mover-cache.js';
export type { MoveRules } from './rules.js';
export * from './search.js';
export * from './route.js';
export * from './crowd.js';
export * from './plan.js';
export * from './scene.js';
export { SceneObject } from './scene-object.js';
export type { Body, ObjectInfo, WalkOptions } from './scene-object.js';
export * from './fog.js';
export * from './light.js';
export * from './tactics.js';
export {
  findPath,
  findPathToAny,
  findBest,
  findWaypoints,
  findWaypointsBetween,
  openedDoors,
  nearestOpenToPoint,
  canReach,
  lastSearch,
  checkStep,
  nearestOpen,
} from './paths.js';
export type { OpenedDoor, Outcome, Path, Waypoint, Waypoints } from './paths.js';
export { MoveRange, findTurns, splitPath, addZones } from './turns.js';
export type { TurnRules, Turns } from './turns.js';
export { Field } from './field.js';
export type { FieldRules, Owners } from './field.js';
export {
  features,
  setFeatures,
  featureCount,
  heightRule,
  setHeightRule,
  spans,
  spanCount,
  addSpans,
  removeSpans,
  itemSpans,
  setItem,
  placePrefab,
  removeItem,
} from './heights.js';
export type { HeightRule, FeatureKind, Feature, Span, FoundSpan, PrefabSpan } from './heights.js';
export { canSee, canSeeEach, lineOfSight, sightBetween, line, lineBetween } from './sight.js';
export type {
  Obstacle,
  Extent,
  Heights,
  SightRules,
  Intervening,
  Cover,
  Sight,
  Line,
  LineOptions,
} from './sight.js';
export { canSee3d, canSeeEach3d, sight3d } from './sight3d.js';
export type { Party, Sight3dRules, Sight3d } from './sight3d.js';
export { fieldOfView, fieldOfViewInto, mergeFieldsOfView } from './fov.js';
export type { FovRules, Viewer } from './fov.js';
export { Projector } from './view.js';
export type { Projection, ProjectorOptions, ViewOptions, Mask, Tile, View } from './view.js';
export {
  generateWorld,
  generateDungeon,
  floorPlan,
  starts,
  defaultTerrainRules,
} from './generate.js';
export type {
  Stage,
  TerrainRule,
  GenerateOptions,
  DungeonOptions,
  RoomTemplate,
  FloorPlan,
  Region,
  Passage,
} from './generate.js';
