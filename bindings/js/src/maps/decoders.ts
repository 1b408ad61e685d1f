/**
 * The decoders that the C readers ask for. docs/formats.md says what each must reply. The build
 * bundles this file with its libraries, so it imports nothing of the package but zstd.ts.
 */
import { convertIndexedToRgb, decode as decodePng, type DecodedPng } from 'fast-png';
import { Inflate } from 'pako';
import { SaxesParser } from 'saxes';
import { decompressZstd } from './zstd.js';

/** Appends to the reply. It throws once the reader wants no more. */
export type Write = (bytes: Uint8Array) => void;
type Decoder = (bytes: Uint8Array, write: Write) => void;

/** An error whose `line` is that of the document. */
const errorAt = (line: number, message: string) => Object.assign(new Error(message), { line });

function textOf(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error('the text is in another encoding; save it as UTF-8');
  }
}

/** Collects strings, each followed by a NUL, and writes them in large pieces. */
function writeStrings(write: Write, produce: (send: (text: string) => void) => void): void {
  let pending = '';
  const flush = () => {
    write(new TextEncoder().encode(pending));
    pending = '';
  };
  produce((text) => {
    if (text.includes('\0')) throw new Error('a string may not hold the character NUL');
    pending += `${text}\0`;
    if (pending.length > 1 << 16) flush();
  });
  flush();
}

const xml: Decoder = (bytes, write) =>
  writeStrings(write, (send) => {
    const parser = new SaxesParser();
    let depth = 0;
    parser.on('error', ({ message }) => {
      throw errorAt(parser.line, message.replace(/^\d+:\d+: |\.$/g, ''));
    });
    parser.on('doctype', (text) => {
      if (text.includes('[')) parser.fail('a DOCTYPE may not declare an entity or anything else');
    });
    parser.on('opentagstart', () => send(`@${parser.line}`));
    parser.on('opentag', ({ name, attributes }) => {
      depth++;
      send(`<${name}`);
      for (const key in attributes) {
        send(`:${key}`);
        send(`=${attributes[key]}`);
      }
    });
    parser.on('closetag', () => {
      depth--;
      send('>');
    });
    parser.on('text', (text) => depth && send(`"${text}`));
    parser.on('cdata', (text) => send(`"${text}`));
    parser.write(textOf(bytes)).close();
  });

function sendJson(value: unknown, send: (token: string) => void): void {
  if (typeof value === 'string') return send(`"${value}`);
  if (typeof value !== 'object' || !value) return send(`=${value}`);
  const isArray = Array.isArray(value);
  send(isArray ? '[' : '{');
  for (const [key, member] of Object.entries(value)) {
    if (!isArray) send(`:${key}`);
    sendJson(member, send);
  }
  send('>');
}

const json: Decoder = (bytes, write) =>
  writeStrings(write, (send) => sendJson(JSON.parse(textOf(bytes)), send));

const inflate: Decoder = (bytes, write) => {
  const stream = new Inflate({ chunkSize: 1 << 14 });
  stream.onData = write;
  if (!stream.push(bytes, true))
    throw new Error(stream.msg.replace('buffer error', 'it ends early'));
};

/** The samples of an image without a palette, with those of under 8 bits scaled to a byte. */
function samplesOf({ data, depth, width, height }: DecodedPng): Uint8Array | Uint16Array {
  if (depth >= 8) return data as Uint8Array | Uint16Array;
  const [rowBytes, most] = [Math.ceil((width * depth) / 8), 2 ** depth - 1];
  return new Uint8Array(width * height).map((_, i) => {
    const bit = (i % width) * depth;
    const byte = data[Math.floor(i / width) * rowBytes + (bit >> 3)];
    return (((byte >> (8 - depth - (bit & 7))) & most) * 255) / most;
  });
}

/** Adds a channel of alpha that is 0 where a pixel has the colour `key`. */
function withAlpha(samples: Uint8Array | Uint16Array, key: number[]): Uint8Array | Uint16Array {
  const length = (samples.length / key.length) * (key.length + 1);
  const result = samples instanceof Uint16Array ? new Uint16Array(length) : new Uint8Array(length);
  for (let from = 0, to = 0; to < length;) {
    let isKey = true;
    for (const sample of key) if ((result[to++] = samples[from++]) !== sample) isKey = false;
    result[to++] = isKey ? 0 : 0xffff;
  }
  return result;
}

function pixelsOf(image: DecodedPng): Uint8Array | Uint16Array {
  if (image.palette && image.channels === 1) return convertIndexedToRgb(image);
  const scale = image.depth < 8 ? 255 / (2 ** image.depth - 1) : 1;
  const key = Array.from(image.transparency ?? [], (sample) => sample * scale);
  return key.length ? withAlpha(samplesOf(image), key) : samplesOf(image);
}

const [FIRST_CHUNK, WIDTH_BYTE, HEIGHT_BYTE] = [8, 16, 20];
const [DEPTH_BYTE, COLOUR_BYTE, INTERLACE_BYTE] = [24, 25, 28];
const CHANNELS_OF_COLOUR_TYPE = [1, 0, 3, 1, 2, 0, 4];
const IDAT = 0x49444154;

/** The first column and row of each pass of an interlaced image, and the steps between its pixels. */
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** The bytes of all the rows that a PNG's header calls for, each with the byte of its filter. */
function sizeOfRows(file: DataView): number {
  const bits = file.getUint8(DEPTH_BYTE) * CHANNELS_OF_COLOUR_TYPE[file.getUint8(COLOUR_BYTE)];
  let size = 0;
  for (const [x, y, across, down] of file.getUint8(INTERLACE_BYTE) ? ADAM7 : [[0, 0, 1, 1]]) {
    const columns = Math.ceil((file.getUint32(WIDTH_BYTE) - x) / across);
    const rows = Math.ceil((file.getUint32(HEIGHT_BYTE) - y) / down);
    if (columns > 0) size += rows * (1 + Math.ceil((columns * bits) / 8));
  }
  return size;
}

/** fast-png checks neither the size nor the checksum of the rows, and reads missing pixels as 0. */
function checkRows(bytes: Uint8Array): void {
  const file = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const compressed = new Uint8Array(bytes.length);
  let size = 0;
  for (let at = FIRST_CHUNK; at + 8 <= bytes.length; at += 12 + file.getUint32(at)) {
    if (file.getUint32(at + 4) !== IDAT) continue;
    const part = bytes.subarray(at + 8, at + 8 + file.getUint32(at));
    compressed.set(part, size);
    size += part.length;
  }
  if (!size) throw new Error('it has no pixels');
  let missing = sizeOfRows(file);
  inflate(compressed.subarray(0, size), ({ length }) => {
    if ((missing -= length) < 0) throw new Error('it has more pixels than its header says');
  });
  if (missing) throw new Error('it has fewer pixels than its header says');
}

const png: Decoder = (bytes, write) => {
  // fast-png would give wrong pixels for such an image.
  if (bytes[INTERLACE_BYTE] && bytes[DEPTH_BYTE] < 8) {
    throw new Error('it is interlaced and has under 8 bits a sample; save it without interlacing');
  }
  checkRows(bytes);
  const image = decodePng(bytes, { checkCrc: true });
  const samples = pixelsOf(image);
  const channels = samples.length / (image.width * image.height);
  write(Uint8Array.of(channels, samples.BYTES_PER_ELEMENT));
  const highByteFirst =
    samples instanceof Uint16Array ? samples.map((one) => (one << 8) | (one >> 8)) : samples;
  write(new Uint8Array(highByteFirst.buffer, highByteFirst.byteOffset, highByteFirst.byteLength));
};

const regex: Decoder = (bytes, write) =>
  writeStrings(write, (send) => {
    const [source, ...names] = textOf(bytes).split('\0').slice(0, -1);
    const pattern = new RegExp(source);
    for (const name of names) {
      const match = pattern.exec(name);
      if (match) [name, match[1] ?? '', match[2] ?? ''].forEach((text) => send(text));
    }
  });

export const decoders: Partial<Record<string, Decoder>> = {
  xml,
  json,
  zlib: inflate,
  gzip: inflate,
  zstd: decompressZstd,
  png,
  regex,
};
