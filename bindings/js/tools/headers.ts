/** Asks clang what the public headers declare, and what their expressions come to on wasm32. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A node of clang's syntax tree. */
export interface Declaration {
  kind: string;
  name?: string;
  type?: { qualType: string; desugaredQualType?: string };
  inner?: Declaration[];
}

export const ROOT = join(import.meta.dirname, '../../..');
export const BUILD = join(ROOT, 'build/wasm');

function clang(source: string, flags: string[]): string {
  const extra = process.env.CFLAGS?.split(' ').filter(Boolean) ?? [];
  return execFileSync(
    process.env.CC ?? 'clang',
    ['--target=wasm32-wasi', `-I${join(ROOT, 'include')}`, ...extra, ...flags, '-xc', '-'],
    { input: `#include <tilelore/tilelore.h>\n${source}`, encoding: 'utf8', maxBuffer: 1 << 28 },
  );
}

export function declarations(): Declaration[] {
  const tree = JSON.parse(clang('', ['-fsyntax-only', '-Xclang', '-ast-dump=json'])) as Declaration;
  return tree.inner ?? [];
}

export function childrenOf(parent: Declaration, kind: string): { name: string; type: string }[] {
  return (parent.inner ?? [])
    .filter((child) => child.kind === kind)
    .map((child) => ({ name: child.name ?? '', type: child.type?.qualType ?? '' }));
}

/** The library's macros that take no arguments, by name. */
export function macros(): Map<string, string> {
  const found = clang('', ['-E', '-dM']).matchAll(/^#define (TLR_\w+) (.*)$/gm);
  return new Map([...found].map(([, name, text]) => [name, text]));
}

/** Replaces each «expression» of C in the text with its value, by compiling and running it. */
export function evaluate(text: string, definitions: string): string {
  const marks = /«(.*?)»/g;
  const cases = [...text.matchAll(marks)].map(([, code], i) => `case ${i}: return ${code};`);
  const file = join(BUILD, 'probe.wasm');
  clang(`${definitions}\ndouble value(int i) { switch (i) { ${cases.join('\n')} } return 0; }`, [
    '-nostdlib',
    '-Wl,--no-entry,--export=value',
    `-o${file}`,
  ]);
  const probe = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(file)));
  const value = probe.exports.value as (index: number) => number;
  let index = 0;
  return text.replace(marks, () => String(value(index++)));
}
