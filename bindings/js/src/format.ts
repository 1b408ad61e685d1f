/** vsnprintf(), for the conversions that the core's messages use. */
import { bytesAt, data, textAt, wordAt } from './memory.js';

export const CONVERSION = /%(?:\.(\d+))?#?(ll|l|z)?([duxgs%])/g;

/** On wasm32 a va_list points at the values themselves, each aligned to its size. */
export function format(text: number, size: number, pattern: number, values: number): number {
  const next = (bytes: number) => (values = Math.ceil(values / bytes + 1) * bytes) - bytes;
  const convert = (_: string, digits: string | undefined, length: string, kind: string) => {
    if (kind === '%') return kind;
    if (kind === 's') return textAt(wordAt(next(4))).slice(0, Number(digits ?? Infinity));
    if (kind === 'g')
      return `${+data()
        .getFloat64(next(8), true)
        .toPrecision(Number(digits ?? 6))}`;
    const bits = length === 'll' ? 64 : 32;
    const whole = bits === 64 ? data().getBigUint64(next(8), true) : BigInt(wordAt(next(4)));
    if (kind === 'x') return `0x${whole.toString(16)}`;
    return `${kind === 'd' ? BigInt.asIntN(bits, whole) : whole}`;
  };
  const bytes = new TextEncoder().encode(textAt(pattern).replace(CONVERSION, convert));
  if (size)
    bytesAt(text, size)
      .fill(0)
      .set(bytes.subarray(0, size - 1));
  return bytes.length;
}
