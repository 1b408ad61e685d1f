/** The parts of api/api.json that the package is built from. api/README.md describes them. */

export interface Value {
  value?: number | string | null;
  value_32?: number | string;
  members?: Record<string, Value>;
  items?: Value[];
}

export interface Typed {
  name: string;
  type: string;
  pointer?: { role: string };
}

export interface Member extends Typed {
  offset: { 32: number };
  size: { 32: number };
  default?: Value;
  comment?: string;
}

export interface Api {
  functions: Record<string, { returns: Omit<Typed, 'name'>; parameters: Typed[] }>;
  structs: Partial<Record<string, { size: { 32: number }; members: Member[] }>>;
  aliases: Partial<Record<string, { type: string }>>;
  enums: Record<string, { constants: (Value & { name: string; word?: string })[] }>;
  macros: Partial<Record<string, Value>>;
}

/** A constant's value in WebAssembly. An integer beyond 2^53 is a string. */
export const valueOf = (constant: Value) => constant.value_32 ?? constant.value ?? 0;
