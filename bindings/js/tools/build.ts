/** Builds dist/: the interface from the headers, then the module, then the JavaScript. */
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeAbi } from './abi.js';
import { BUILD, evaluate, ROOT } from './headers.js';

const PACKAGE = join(ROOT, 'bindings/js');

function run(command: string[], output: 'inherit' | 'ignore' = 'inherit'): void {
  execFileSync(command[0], command.slice(1), { cwd: ROOT, stdio: ['ignore', output, 'inherit'] });
}

const source = readdirSync(join(PACKAGE, 'src'))
  .filter((name) => !name.startsWith('abi'))
  .map((name) => readFileSync(join(PACKAGE, 'src', name), 'utf8'))
  .join('\n');

mkdirSync(BUILD, { recursive: true });
const { text, functions } = describeAbi(source);
const exports = [...functions, 'malloc', 'realloc', 'free'].map((name) => `-Wl,--export=${name}\n`);
writeFileSync(join(PACKAGE, 'src/abi.ts'), text);
// Apart from the rest, which is built on the code that needs it.
const scale = evaluate('export const COST_ONE = «TLR_COST_ONE»;\n', '');
writeFileSync(join(PACKAGE, 'src/abi-scale.ts'), scale);
writeFileSync(join(BUILD, 'exports.txt'), exports.join(''));

run(['cmake', '--preset', 'wasm'], 'ignore');
run(['cmake', '--build', '--preset', 'wasm', '--', '--quiet']);
run(['tsc', '--project', join(PACKAGE, 'tsconfig.build.json')]);
copyFileSync(join(BUILD, 'tilelore.wasm'), join(PACKAGE, 'dist/tilelore.wasm'));
copyFileSync(join(ROOT, 'LICENSE'), join(PACKAGE, 'LICENSE'));
