/**
 * Writes the package's low-level layer from the API's description: those functions, constants,
 * enums and structs that the package's source names.
 */
import { valueOf, type Api, type Member, type Value } from './api.js';

/** For each C type: the kind by which struct.ts reads it, and its type in TypeScript. */
const SCALARS: Partial<Record<string, [kind: string, type: string]>> = {
  bool: ['bool', 'boolean'],
  uint8_t: ['u8', 'number'],
  int16_t: ['i16', 'number'],
  uint16_t: ['u16', 'number'],
  int32_t: ['i32', 'number'],
  uint32_t: ['u32', 'number'],
  size_t: ['u32', 'number'],
  tlr_cell: ['cell', 'number | undefined'],
  int64_t: ['i64', 'number'],
  uint64_t: ['u64', 'number | bigint'],
  tlr_cost: ['cost', 'number'],
  double: ['f64', 'number'],
};

/** The handles that an option may be: the kind that each passes to Handle, and its class. */
const HANDLES: Partial<Record<string, [kind: string, type: string]>> = {
  tlr_cell_set: ['cell set', 'CellSet'],
  tlr_mover: ['mover', 'Mover'],
  tlr_view: ['view', 'View'],
};

/** The structs of options that a caller writes as an object inside another. */
const NESTED = ['tlr_sight_options', 'tlr_heights', 'tlr_screen', 'tlr_grid_options'];

/** How struct.ts treats a member, the type that it reads as, and any type that a caller gives. */
type Conversion = [kind: string, read: string, given?: string];

const camel = (name: string) => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

function documentation(comment = ''): string {
  const text = comment.replace(/`\w+`/g, camel).replace(/\bNULL\b/g, 'undefined');
  return text ? `  /** ${text.replace(/\s+/g, ' ')} */\n` : '';
}

/** TLR_LOOK_FEW_TURNS becomes 'few-turns'. */
function enumText(name: string, constants: Api['enums'][string]['constants']): string {
  const words = constants.map(({ word }) => word);
  const entries = words.map((word, i) => `['${word}', ${valueOf(constants[i])}]`);
  return `export type ${name} = '${words.join("' | '")}';
export const ${name} = new Enum<${name}>([${entries.join(', ')}]);`;
}

class Writer {
  readonly written = new Map<string, string>();

  constructor(readonly api: Api) {}

  /** Follows typedefs, so that tlr_cost gives int64_t. */
  resolve(type: string): string {
    const alias = this.api.aliases[type];
    return alias ? this.resolve(alias.type) : type;
  }

  add(name: string): void {
    if (this.written.has(name)) return;
    const struct = this.api.structs[name];
    if (struct) this.written.set(name, this.struct(name, struct.size[32], struct.members));
    else if (name.startsWith('TLR_')) this.written.set(name, this.constant(name));
    else if (name in this.api.enums) {
      this.written.set(name, enumText(name, this.api.enums[name].constants));
    } else throw new Error(`the API has no struct or enum ${name}`);
  }

  constant(name: string): string {
    const enumerators = Object.values(this.api.enums).flatMap(({ constants }) => constants);
    const constant = this.api.macros[name] ?? enumerators.find((each) => each.name === name);
    if (!constant) throw new Error(`the API has no constant ${name}`);
    return `export const ${name}: number = ${Number(valueOf(constant))};`;
  }

  pointer({ type, pointer }: Member): Conversion {
    if (pointer?.role === 'string') return ["'text'", 'string', 'string'];
    const target = /^(?:const )?(?:struct )?(\w+) \*$/.exec(type)?.[1] ?? '';
    const handle = HANDLES[target];
    if (handle) return [`handle('${handle[0]}')`, 'number', handle[1]];
    if (!NESTED.includes(target)) return ["'pointer'", 'number'];
    this.add(target);
    return [`pointerTo(${target})`, 'number', `${target}_given`];
  }

  member(member: Member): Conversion {
    const { type, pointer } = member;
    if (pointer || type.includes('*')) return this.pointer(member);
    if (type.endsWith(']')) return ["'array'", 'number'];
    if (member.name === 'blocks' && type === 'uint32_t') return ['BLOCKS', 'Blocks', 'Blocks'];
    const name = this.resolve(type);
    const scalar = SCALARS[type] ?? SCALARS[name];
    if (scalar) return [`'${scalar[0]}'`, scalar[1], scalar[1]];
    this.add(name);
    return [name, name, name];
  }

  writeDefault(bytes: DataView, at: number, type: string, size: number, given: Value = {}): void {
    const name = this.resolve(type.replace(/ ?\[.*/, ''));
    const { items, members } = given;
    if (items) {
      const step = size / items.length;
      items.forEach((item, i) => this.writeDefault(bytes, at + i * step, name, step, item));
    } else if (members) {
      for (const each of this.api.structs[name]?.members ?? []) {
        this.writeDefault(
          bytes,
          at + each.offset[32],
          each.type,
          each.size[32],
          members[each.name],
        );
      }
    } else if (name === 'double') {
      bytes.setFloat64(at, Number(valueOf(given)), true);
    } else {
      const whole = BigInt(valueOf(given));
      for (let i = 0; i < size; i++)
        bytes.setUint8(at + i, Number((whole >> BigInt(8 * i)) & 255n));
    }
  }

  /** The 32-bit words of a struct that holds its defaults. */
  defaults(size: number, members: Member[]): number[] {
    if (!members[0].default) return [];
    const words = new Uint32Array(size / 4);
    const bytes = new DataView(words.buffer);
    for (const each of members) {
      this.writeDefault(bytes, each.offset[32], each.type, each.size[32], each.default);
    }
    return [...words];
  }

  /** A struct of options also gets the interface NAME_given, with what a caller may write. */
  struct(name: string, size: number, members: Member[]): string {
    const [types, options, fields]: string[][] = [[], [], []];
    for (const member of members.filter((each) => each.name !== 'struct_size')) {
      const [kind, type, given] = this.member(member);
      const start = `${documentation(member.comment)}  ${camel(member.name)}`;
      types.push(`${start}: ${type};\n`);
      if (given) options.push(`${start}?: ${given};\n`);
      fields.push(`  ${camel(member.name)}: [${member.offset[32]}, ${kind}],\n`);
    }
    const isOptions = members[0].name === 'struct_size';
    return `${isOptions ? `export interface ${name}_given {\n${options.join('')}}\n` : ''}\
export interface ${name} {\n${types.join('')}}
export const ${name} = new Struct<${name}>(${size}, {
${fields.join('')}}, [${this.defaults(size, members).join(', ')}]);`;
  }

  /** A struct is passed by its address, and returned through a hidden first argument. */
  signature(name: string): string {
    if (!(name in this.api.functions)) throw new Error(`the API has no function ${name}`);
    const { parameters, returns } = this.api.functions[name];
    const typeOf = (type: string) => (/^u?int64_t$/.test(this.resolve(type)) ? 'bigint' : 'number');
    const list = parameters.map((each) => `${each.name}: ${typeOf(each.type)}`);
    const returnsStruct = this.resolve(returns.type) in this.api.structs;
    if (returnsStruct) list.unshift('result: number');
    const result = returnsStruct || returns.type === 'void' ? 'void' : typeOf(returns.type);
    return `  ${name}(${list.join(', ')}): ${result};\n`;
  }
}

/**
 * The text of each generated file. `source` names functions as `c.NAME`, and constants, enums and
 * structs as `abi.NAME`.
 */
export function lowLevelLayer(api: Api, source: string): Record<string, string> {
  const writer = new Writer(api);
  const named = (pattern: RegExp) => [...new Set(source.match(pattern))].sort();
  for (const name of named(/(?<=\babi\.)tlr_\w+/gi)) writer.add(name.replace(/_given$/, ''));
  const notice = '// Generated from the description of the C API by tools/abi.ts.';
  const signatures = named(/(?<=\bc\.)tlr_\w+/g).map((name) => writer.signature(name));
  const basics = ['TLR_COST_ONE', 'TLR_BLOCKS_MOVE', 'TLR_BLOCKS_SIGHT', 'TLR_BLOCKS_BOTH'];
  return {
    'abi.ts': `${notice}
import type { CellSet } from './cells.js';
import type { Mover } from './mover.js';
import { BLOCKS, Enum, handle, pointerTo, Struct, type Blocks } from './struct.js';
import type { View } from './view.js';

${[...writer.written.values()].join('\n\n')}

export interface Functions {
${signatures.join('')}}
`,
    // struct.ts needs these constants, and abi.ts needs struct.ts.
    'abi-basics.ts': [notice, ...basics.map((name) => writer.constant(name)), ''].join('\n'),
  };
}
