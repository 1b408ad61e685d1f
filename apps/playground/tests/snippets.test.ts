/**
 * Runs the code that the page shows, in each language. It must give the answers that the page has.
 * Python, GDScript and C# use the packages that their own stages of scripts/test leave in build/.
 */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { init, LightMap, NONE } from 'tilelore';
import { codeOf, type LanguageName } from '../src/code/languages.js';
import { answersOf } from '../src/model/answers.js';
import { Camera } from '../src/model/camera.js';
import { isInTurns, type Game } from '../src/model/game.js';
import { parseLink } from '../src/model/link.js';
import type { Question } from '../src/model/questions.js';
import { openSession, type Session } from '../src/model/session.js';
import { DEFAULTS } from '../src/model/settings.js';
import type { ViewTiles } from '../src/model/view-tiles.js';
import { newWork } from '../src/model/work.js';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const FOLDER = join(ROOT, 'build/snippets');
const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'tilelore');

/** How to get one number from each kind of answer: in C, JavaScript, Python, GDScript and C#. */
// prettier-ignore
const PROBES: Record<Question['kind'], string[]> = {
  make: ['tlr_world_cell_count(world) + 0 * !query', 'world.cellCount', 'world.get_layer("cost").size', 'world.cell_count()', 'world.CellCount'],
  load: ['tlr_world_count_in_layer(world, TLR_LAYER_BLOCKS_MOVE) + 0 * !query', 'world.count("blocksMove")', 'world.get_layer("blocks_move").sum()', 'world.count_in_layer(Tilelore.LAYER_BLOCKS_MOVE)', 'world.CountInLayer(Layer.BlocksMove)'],
  path: ['10 * path->length', '10 * path.cost', '10 * path.cost', '10 * path.cost', '10 * path.Cost'],
  turns: ['trip->turns', 'trip.turns', 'trip.turns', 'trip.turns', 'trip.Turns'],
  range: ['tlr_range_count(range)', 'range.cells().length', 'len(reach)', 'reach.cells().size()', 'range.Count'],
  fov: ['seen->count', 'seen.length', 'len(seen)', 'seen.size()', 'seen.Count'],
  sight: ['why->reached', 'why.reached', 'why.reached', 'why.reached', 'why.Reached'],
  sight3d: ['why->sight->reached', 'why.reached', 'why.sight.reached', 'why.sight.reached', 'why.Sight!.Reached'],
  flow: ['tlr_field_cells(field, NULL, 0)', 'field.cells().length', 'len(field.cells())', 'field.cells().size()', 'next.Count(cell => cell != Cell.None)'],
  army: ['3 - tlr_crowd_count(crowd, TLR_UNIT_IDLE)', '3 - crowd.count("idle")', '3 - crowd.count("idle")', '3 - crowd.count(Tilelore.UNIT_IDLE)', '3 - crowd.Count(UnitState.Idle)'],
  shot: ['shot.cover', '["none", "half", "full"].indexOf(shot.cover)', '["none", "half", "full"].index(shot.cover)', 'shot.cover', 'shot.Cover'],
  light: ['lit->count', 'lit.cells.length', 'len(lit)', 'lit.cells.size()', 'lit.Cells.Count'],
  borders: ['land->count', 'land?.cells.flatMap((cells) => [...cells]).length ?? 0', 'len(land)', 'land.cells.size()', 'land!.Cells.Count'],
  view: ['view->tile_count', 'view.cells.length', 'len(view.tiles)', 'view.describe().tiles.size()', 'view.Tiles.Count'],
};

function litBy(game: Game, { torch }: Question & { kind: 'light' }): number {
  const lights = new LightMap(game.board.world);
  lights.setLight(0, torch);
  return lights.update().cells.length;
}

function expectedOf(question: Question, game: Game, camera: Camera): number | undefined {
  const { board, path, squad } = game;
  const numbers = {
    make: () => board.world.cellCount,
    load: () => board.world.count('blocksMove'),
    path: () => path.value && Math.trunc(10 * path.value.cost),
    turns: () => (path.value && isInTurns(path.value) ? path.value.turns : undefined),
    range: () => game.range.value.length,
    fov: () => game.seen.value.length,
    sight: () => game.sight.value.reached,
    sight3d: () => game.sight.value.reached,
    flow: () => game.chasers?.flow.value.filter((next) => next !== NONE).length,
    army: () => 3,
    shot: () => ['none', 'half', 'full'].indexOf(squad?.shots.value[0].cover ?? ''),
    light: () => (question.kind === 'light' ? litBy(game, question) : undefined),
    borders: () => game.empire?.borders.value.owned,
    view: () => (camera.tiles as ViewTiles).view.cells.length,
  };
  return numbers[question.kind]();
}

interface Case {
  label: string;
  file: string;
  explored: number[];
  question: Question;
  game: Game;
  expected: string;
}

function casesOf(name: string, session: Session): Case[] {
  const { game } = session;
  const camera = new Camera(
    game.board,
    game.settings,
    { width: 600, height: 400, scale: 30 },
    game.unit,
  );
  writeFileSync(join(FOLDER, `${name}.tlw`), game.board.world.save());
  return Object.values(answersOf(session, camera)).flatMap((answer) => {
    if (!answer?.question) return [];
    const { question } = answer;
    const label = `${name} ${question.kind}`;
    const expected = `${label} ${expectedOf(question, game, camera)}`;
    return { label, file: `${name}.tlw`, explored: [...game.explored], question, game, expected };
  });
}

await init();
rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(join(FOLDER, '.godot'), { recursive: true });
copyFileSync(join(ROOT, 'examples/maps/village.tmx'), join(FOLDER, 'village.tmx'));
const LINKS = {
  globe: 'size=30',
  army: 'scene=army',
  squad: 'scene=squad&goal=140',
  empire: 'scene=empire&size=40',
  dungeon: 'scene=dungeon',
  battlefield: 'scene=battlefield&crowd=1&army=1',
  house: 'scene=house',
  klein: 'shape=klein-tunnel&pattern=triangle&size=30&projection=rays&heights=ignored',
};
const cases: Case[] = [];
for (const [name, link] of Object.entries(LINKS))
  cases.push(...casesOf(name, await openSession(parseLink(`${link}&range=1&fov=1&sight=1`))));
const village = new Map([['village.tmx', readFileSync(join(FOLDER, 'village.tmx'))]]);
const source = { key: '', solid: ['class:mud'] };
cases.push(...casesOf('village', await openSession({ ...newWork(DEFAULTS), source }, village)));

/** Each case's code and probe. `opens` is false if the code makes its own world. */
function partsOf(language: LanguageName, column: number) {
  return cases.map((each) => ({
    ...each,
    opens: !['make', 'load'].includes(each.question.kind),
    code: codeOf(language, each.question, each.game.board.world.surface.info),
    probe: PROBES[each.question.kind][column],
  }));
}

function run([command, ...words]: string[], env = {}): string[] {
  const options = { cwd: FOLDER, encoding: 'utf8', env: { ...process.env, ...env } } as const;
  try {
    return execFileSync(command, words, options).trim().split('\n');
  } catch (error) {
    throw new Error(`${command} failed:\n${(error as { stdout?: string }).stdout}`, {
      cause: error,
    });
  }
}

const check = (lines: string[]) =>
  assert.deepEqual(
    lines,
    cases.map(({ expected }) => expected),
  );

const write = (name: string, ...parts: string[]) =>
  writeFileSync(join(FOLDER, name), parts.join('\n'));

const unpack = (zip: string) => run(['python3', '-m', 'zipfile', '-e', zip, '.']);

const skipWithout = (stage: string, ...paths: string[]) => ({
  skip: !paths.every((path) => existsSync(path)) && `run scripts/test ${stage} first`,
});

test('every kind of question has a case', () => {
  assert.equal(
    new Set(cases.map(({ question }) => question.kind)).size,
    Object.keys(PROBES).length,
  );
});

test('the C gives the answers of the page', () => {
  const blocks = partsOf('c', 0).map(({ opens, file, explored, code, label, probe }) => {
    const opening = `tlr_world *world; tlr_load("${file}", NULL, &world);
      tlr_query *query; tlr_query_create(world, &query);
      tlr_cell_set *explored; tlr_cell_set_create(world, &explored);
      tlr_cell_set_add(explored, (tlr_cell[]){${[...explored, 0]}}, ${explored.length});`;
    return `{\n${opens ? opening : ''}\n${code}\nprintf("${label} %ld\\n", (long)(${probe}));\n}`;
  });
  const headers = ['stdio.h', 'tilelore/io.h', 'tilelore/tilelore.h'].map(
    (name) => `#include <${name}>`,
  );
  write('snippets.c', ...headers, 'int main(void) {', ...blocks, '}');
  const libraries = join(ROOT, 'build/dev/lib');
  const flags = ['-std=c11', '-Wall', '-Wextra', '-Werror', `-I${ROOT}include`, `-L${libraries}`];
  run(['cc', ...flags, 'snippets.c', '-ltilelore-io', '-ltilelore', '-o', 'snippets']);
  check(run(['./snippets'], { LD_LIBRARY_PATH: libraries }));
});

test('the JavaScript gives the answers of the page, and is also sound TypeScript', () => {
  const blocks = partsOf('javascript', 1).map(({ opens, file, explored, code, label, probe }) => {
    const opening = `const world = World.load(readFileSync('${file}'));
      const explored = new CellSet(world, [${explored}]);`;
    return `{\n${opens ? opening : ''}\n${code}\nconsole.log('${label}', String(Math.trunc(${probe})));\n}`;
  });
  const names = `CellSet, Crowd, Field, fieldOfView, findPath, findShot, findTurns, generateDungeon,
    generateWorld, init, LightMap, lineOfSight, MoveRange, Projector, sight3d, World`;
  const imports = `import { readFileSync } from 'node:fs'; import { ${names} } from 'tilelore';
    import { loadMap } from 'tilelore/maps'; await init();`;
  write('snippets.mts', imports, ...blocks);
  const compilerOptions = { noEmit: false };
  write(
    'tsconfig.json',
    JSON.stringify({ extends: '../../tsconfig.json', compilerOptions, include: ['snippets.mts'] }),
  );
  run([join(ROOT, 'node_modules/.bin/tsc')]);
  check(run([process.execPath, 'snippets.mjs']));
});

const [WHEELS, PYTHON] = [join(ROOT, 'build/wheel'), join(CACHE, 'python-test/bin/python')];
test('the Python gives the answers of the page', skipWithout('python', WHEELS, PYTHON), () => {
  const blocks = partsOf('python', 2).map(({ opens, file, explored, code, label, probe }) => {
    const opening = `world = tl.load("${file}")\nexplored = np.zeros(world.array_shape, bool)\nexplored.flat[[${explored}]] = True`;
    return `${opens ? opening : ''}\n${code}\nprint("${label}", int(${probe}))`;
  });
  write('snippets.py', 'import numpy as np\nimport tilelore as tl', ...blocks);
  unpack(join(WHEELS, readdirSync(WHEELS)[0]));
  check(run([PYTHON, '-B', 'snippets.py']));
});

const ADD_ON = join(ROOT, 'build/godot/tilelore-godot.zip');
const GODOT = process.env.GODOT ?? join(CACHE, 'godot/godot');
test('the GDScript gives the answers of the page', skipWithout('godot', ADD_ON, GODOT), () => {
  const functions = partsOf('gdscript', 3).map(
    ({ opens, file, explored, code, label, probe }, at) => {
      const opening = `var world := TileloreWorld.load_map("res://${file}")\nvar explored := [${explored}].map(world.cell_of_index)`;
      const body = `${opens ? opening : ''}\n${code}\nprint("${label} ", int(${probe}))`;
      return `func case_${at}() -> void:\n${body.replace(/^/gm, '\t')}`;
    },
  );
  const main = `func _init() -> void:\n\tfor at in ${cases.length}:\n\t\tcall("case_%d" % at)\n\tquit()`;
  write('snippets.gd', 'extends SceneTree', main, ...functions, '');
  write('project.godot', 'config_version=5');
  write('.godot/extension_list.cfg', 'res://addons/tilelore/tilelore.gdextension');
  unpack(ADD_ON);
  const home = { XDG_CONFIG_HOME: FOLDER, XDG_DATA_HOME: FOLDER };
  check(run([GODOT, '--headless', '--no-header', '--quit-after', '1', '-s', 'snippets.gd'], home));
});

const FEED = join(ROOT, 'build/csharp/feed');
test('the C# gives the answers of the page', skipWithout('csharp', FEED), () => {
  const blocks = partsOf('csharp', 4).map(({ opens, file, explored, code, label, probe }) => {
    const opening = `using var world = World.Load("${file}");
      var explored = new CellSet(world);
      foreach (int number in new int[] { ${explored} }) explored.Add(world.CellOf(number));`;
    return `{\n${opens ? opening : ''}\n${code}\nConsole.WriteLine("${label} " + (long)(${probe}));\n}`;
  });
  write('Program.cs', 'using Tilelore;', ...blocks);
  const properties =
    '<OutputType>Exe</OutputType><TargetFramework>net8.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings><Nullable>enable</Nullable>';
  const reference = '<ItemGroup><PackageReference Include="Tilelore" Version="*" /></ItemGroup>';
  write(
    'Snippets.csproj',
    `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>${properties}</PropertyGroup>${reference}</Project>`,
  );
  const dotnet = [
    'bash',
    '-c',
    'source "$0" && find_dotnet && dotnet "$@"',
    join(ROOT, 'bindings/csharp/tools.sh'),
  ];
  const env = { NUGET_PACKAGES: join(FOLDER, 'packages'), RunAnalyzers: 'false' };
  run([...dotnet, 'build', '--verbosity', 'quiet', '--source', FEED, '--output', 'out'], env);
  check(run([...dotnet, 'out/Snippets.dll']));
});
