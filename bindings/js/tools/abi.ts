/**
 * Writes the TypeScript view of the C interface: constants, enums, the layout and defaults of
 * structs, and the signatures of functions. It holds only what the package's source names.
 */
import { childrenOf, declarations, evaluate, macros, type Declaration } from './headers.js';

/** For each C type: how struct.ts reads it, and as what. */
const SCALARS: Partial<Record<string, [kind: string, type: string]>> = {
  bool: ['bool', 'boolean'],
  _Bool: ['bool', 'boolean'],
  uint8_t: ['u8', 'number'],
  int32_t: ['i32', 'number'],
  uint32_t: ['u32', 'number'],
  size_t: ['u32', 'number'],
  tlr_item: ['u32', 'number'],
  tlr_cell: ['cell', 'number | undefined'],
  int64_t: ['i64', 'number'],
  uint64_t: ['u64', 'number | bigint'],
  tlr_cost: ['cost', 'number'],
  double: ['f64', 'number'],
};

const camel = (name: string) => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
const isPointer = (type: string) => /\*|_fn$/.test(type);

/** TLR_LOOK_FEW_TURNS becomes 'few-turns'. */
function enumText(name: string, members: string[]): string {
  let prefix = members[0].replace(/[^_]*$/, '');
  while (!members.every((member) => member.startsWith(prefix))) {
    prefix = prefix.replace(/[^_]*_$/, '');
  }
  const own = new RegExp(`^(${name.toUpperCase()}_|TLR_ERROR_|${prefix})`);
  const words = members.map((member) => member.replace(own, '').toLowerCase().replace(/_/g, '-'));
  const entries = words.map((word, i) => `['${word}', «${members[i]}»]`);
  return `export type ${name} = '${words.join("' | '")}';
export const ${name} = new Choice<${name}>([${entries.join(', ')}]);`;
}

class Writer {
  readonly tree = declarations();
  readonly macros = macros();
  readonly written = new Map<string, string>();
  definitions = '';

  find(name: string): Declaration | undefined {
    return this.tree.find(
      (node) => node.name === name && node.kind !== 'TypedefDecl' && node.inner,
    );
  }

  add(name: string): void {
    if (this.written.has(name)) return;
    const node = this.find(name);
    let text = `export const ${name}: number = «${name}»;`;
    if (node?.kind === 'RecordDecl') text = this.struct(name, node);
    if (node?.kind === 'EnumDecl') {
      const members = childrenOf(node, 'EnumConstantDecl').map((member) => member.name);
      text = enumText(name, members);
    }
    this.written.set(name, text);
  }

  member(type: string): [kind: string, type: string] {
    if (isPointer(type)) return ["'pointer'", 'number'];
    if (type.endsWith(']')) return ["'array'", 'number'];
    const scalar = SCALARS[type];
    if (scalar) return [`'${scalar[0]}'`, scalar[1]];
    const name = type === 'tlr_party' ? 'tlr_span' : type;
    if (!this.find(name)) throw new Error(`no rule says how to pass a ${type}`);
    this.add(name);
    return [name, name];
  }

  /** Each word of the struct's initialiser, up to a size that no options reach. */
  defaults(name: string): string {
    if (!this.macros.has(name.toUpperCase())) return '[]';
    this.definitions += `static const union { ${name} as_struct; uint32_t words[32]; }
      ${name}_defaults = {${name.toUpperCase()}};
      _Static_assert(sizeof(${name}) <= sizeof ${name}_defaults.words, "too large");\n`;
    return `[${Array.from({ length: 32 }, (_, i) => `«${name}_defaults.words[${i}]»`).join()}]`;
  }

  struct(name: string, node: Declaration): string {
    const members = childrenOf(node, 'FieldDecl').filter((field) => field.name !== 'struct_size');
    const types = [];
    const fields = [];
    for (const member of members) {
      const [kind, type] = this.member(member.type);
      types.push(`  ${camel(member.name)}: ${type};\n`);
      fields.push(`  ${camel(member.name)}: [«offsetof(${name}, ${member.name})», ${kind}],\n`);
    }
    return `export interface ${name} {\n${types.join('')}}
export const ${name} = new Struct<${name}>(«sizeof(${name})», {
${fields.join('')}}, ${this.defaults(name)});`;
  }

  /** A struct is passed by its address, and returned through a hidden first argument. */
  signature(name: string): string {
    const node = this.find(name) ?? this.tree.find((other) => other.name === name);
    if (!node?.type) throw new Error(`the headers declare no ${name}`);
    const typeOf = (type: string) => (/^(tlr_cost|u?int64_t)$/.test(type) ? 'bigint' : 'number');
    const list = childrenOf(node, 'ParmVarDecl').map((one) => `${one.name}: ${typeOf(one.type)}`);
    let result = node.type.qualType.split('(')[0].trim();
    if (this.find(result)?.kind === 'RecordDecl') {
      list.unshift('result: number');
      result = 'void';
    }
    return `  ${name}(${list.join(', ')}): ${result === 'void' ? result : typeOf(result)};\n`;
  }
}

/** `source` calls functions as `c.NAME`, and names all else as `abi.NAME`. */
export function describeAbi(source: string): { text: string; functions: string[] } {
  const named = (pattern: RegExp) => [...new Set(source.match(pattern))].sort();
  const functions = named(/(?<=\bc\.)tlr_\w+/g);
  const writer = new Writer();
  for (const name of named(/(?<=\babi\.)tlr_\w+/gi)) writer.add(name);
  const text = `// Generated from the C headers by tools/abi.ts.
import { Choice, Struct } from './struct.js';

${[...writer.written.values()].join('\n\n')}

export interface Functions {
${functions.map((name) => writer.signature(name)).join('')}}
`;
  return { text: evaluate(text, writer.definitions), functions };
}
