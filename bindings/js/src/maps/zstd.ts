/** Zstandard (RFC 8878) through fzstd, with the checks of each frame that fzstd leaves out. */
import { Decompress } from 'fzstd';

const [PRIME1, PRIME2, PRIME3, PRIME4, PRIME5] = [
  0x9e3779b185ebca87n,
  0xc2b2ae3d27d4eb4fn,
  0x165667b19e3779f9n,
  0x85ebca77c2b2ae63n,
  0x27d4eb2f165667c5n,
];

const wrap = (value: bigint) => BigInt.asUintN(64, value);
const rotate = (value: bigint, bits: bigint) => wrap(value << bits) | (wrap(value) >> (64n - bits));
const round = (sum: bigint, lane: bigint) => wrap(rotate(sum + lane * PRIME2, 31n) * PRIME1);
const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** The part of XXH64 that takes whole stripes of 32 bytes. */
function hashStripes(data: DataView, end: number): bigint {
  const sums = BigUint64Array.of(PRIME1 + PRIME2, PRIME2, 0n, -PRIME1);
  for (let at = 0; at < end; at += 8) {
    const lane = (at / 8) % 4;
    sums[lane] = round(sums[lane], data.getBigUint64(at, true));
  }
  const joined = [1n, 7n, 12n, 18n].reduce((hash, bits, i) => hash + rotate(sums[i], bits), 0n);
  return sums.reduce((hash, sum) => wrap((hash ^ round(0n, sum)) * PRIME1 + PRIME4), joined);
}

/** A frame's checksum is the low 32 bits of XXH64 with the seed 0. */
function checksumOf(bytes: Uint8Array): number {
  const [data, size] = [viewOf(bytes), bytes.length];
  let at = size - (size % 32);
  let hash = (at ? hashStripes(data, at) : PRIME5) + BigInt(size);
  for (; at + 8 <= size; at += 8)
    hash = rotate(hash ^ round(0n, data.getBigUint64(at, true)), 27n) * PRIME1 + PRIME4;
  for (; at + 4 <= size; at += 4)
    hash = rotate(hash ^ (BigInt(data.getUint32(at, true)) * PRIME1), 23n) * PRIME2 + PRIME3;
  for (; at < size; at++) hash = rotate(hash ^ (BigInt(bytes[at]) * PRIME5), 11n) * PRIME1;
  hash = wrap(hash);
  hash = wrap((hash ^ (hash >> 33n)) * PRIME2);
  hash = wrap((hash ^ (hash >> 29n)) * PRIME3);
  return Number(BigInt.asUintN(32, hash ^ (hash >> 32n)));
}

const [MAGIC, SKIPPABLE_MAGIC] = [0xfd2fb528, 0x184d2a5];
const [SINGLE_SEGMENT, HAS_CHECKSUM, RUN_LENGTH_BLOCK] = [32, 4, 1];

/** A little-endian number. */
function numberAt(bytes: Uint8Array, at: number, size: number): number {
  if (at + size > bytes.length) throw new Error('it ends early');
  return bytes.subarray(at, at + size).reduceRight((sum, byte) => 256 * sum + byte, 0);
}

/** The size of the frame that starts these bytes, and any checksum that it has. */
function measureFrame(bytes: Uint8Array): [size: number, checksum?: number] {
  const [magic, flags] = [numberAt(bytes, 0, 4), numberAt(bytes, 4, 1)];
  if (magic >>> 4 === SKIPPABLE_MAGIC) return [8 + numberAt(bytes, 4, 4)];
  if (magic !== MAGIC) throw new Error('it has no zstd header');
  const isSingle = +((flags & SINGLE_SEGMENT) !== 0);
  let at = 6 - isSingle + [0, 1, 2, 4][flags & 3] + [isSingle, 2, 4, 8][flags >> 6];
  for (let isLast = 0; !isLast;) {
    const header = numberAt(bytes, at, 3);
    at += 3 + (((header >> 1) & 3) === RUN_LENGTH_BLOCK ? 1 : header >> 3);
    isLast = header & 1;
  }
  return flags & HAS_CHECKSUM ? [at + 4, numberAt(bytes, at, 4)] : [at];
}

function join(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

/** `write` throws once it has had too much, which bounds what is kept for a checksum. */
export function decompressZstd(bytes: Uint8Array, write: (bytes: Uint8Array) => void): void {
  for (let rest = bytes; rest.length;) {
    const [size, checksum] = measureFrame(rest);
    if (size > rest.length) throw new Error('it ends early');
    const parts: Uint8Array[] = [];
    new Decompress((part) => {
      write(part);
      if (checksum !== undefined) parts.push(part.slice());
    }).push(rest.subarray(0, size), true);
    if (checksum !== undefined && checksum !== checksumOf(join(parts))) {
      throw new Error('its checksum does not match');
    }
    rest = rest.subarray(size);
  }
}
