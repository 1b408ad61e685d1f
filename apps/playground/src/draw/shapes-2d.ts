/** Canvas helpers and small shapes that every picture uses. */
import { COLOURS } from './colour.js';

export type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** Firefox refuses a second getContext() on a canvas that a worker has been given. */
const contexts = new WeakMap<object, Context>();

export function contextOf(
  canvas: HTMLCanvasElement | OffscreenCanvas,
  options?: CanvasRenderingContext2DSettings,
): Context {
  const context = contexts.get(canvas) ?? (canvas.getContext('2d', options) as Context | null);
  if (!context) throw new Error('This browser cannot draw on a canvas.');
  contexts.set(canvas, context);
  return context;
}

export function stroke(context: Context, colour: string, width: number): void {
  // Round ends do not show on a thin line, and take long to paint.
  context.lineCap = width > 1 ? 'round' : 'butt';
  context.lineJoin = 'round';
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke();
}

/** Strokes a line with an outline, so that it shows on any background. */
export function strokeOutlined(
  context: Context,
  colour: string,
  outline: string,
  width: number,
): void {
  stroke(context, outline, width + 2.5);
  stroke(context, colour, width);
}

export function addCircle(context: Context, x: number, y: number, radius: number): void {
  context.moveTo(x + radius, y);
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

export function addSegment(context: Context, [x0, y0]: Pixel, [x1, y1]: Pixel): void {
  context.moveTo(x0, y0);
  context.lineTo(x1, y1);
}

export type Pixel = [x: number, y: number];

export function lerp([x0, y0]: Pixel, [x1, y1]: Pixel, share: number): Pixel {
  return [x0 + (x1 - x0) * share, y0 + (y1 - y0) * share];
}

export function drawUnit(
  context: Context,
  [x, y]: Pixel,
  radius: number,
  colour: string = COLOURS.unit,
): void {
  context.beginPath();
  addCircle(context, x, y, radius);
  strokeOutlined(context, COLOURS.white, COLOURS.background, 0.55 * radius);
  context.fillStyle = colour;
  context.fill();
}

export function drawCross(context: Context, [x, y]: Pixel, reach: number): void {
  context.beginPath();
  addSegment(context, [x - reach, y - reach], [x + reach, y + reach]);
  addSegment(context, [x - reach, y + reach], [x + reach, y - reach]);
  strokeOutlined(context, COLOURS.background, COLOURS.white, 3);
}

export function drawFlag(context: Context, [x, y]: Pixel, size: number): void {
  context.beginPath();
  addSegment(context, [x, y], [x, y - size]);
  context.lineTo(x + 0.7 * size, y - 0.75 * size);
  context.lineTo(x, y - 0.5 * size);
  strokeOutlined(context, COLOURS.white, COLOURS.background, Math.max(1.5, size / 10));
  context.fillStyle = COLOURS.path;
  context.fill();
}

/** Draws a few words on a rounded plate, centred on a pixel. */
export function drawLabel(
  context: Context,
  [x, y]: Pixel,
  text: string,
  plate = '#121823e0',
  ink: string = COLOURS.white,
): void {
  context.font = '600 12px system-ui, sans-serif';
  context.textAlign = 'center';
  context.textBaseline = 'middle';
  const width = Math.max(20, context.measureText(text).width + 12);
  context.beginPath();
  context.roundRect(x - width / 2, y - 10, width, 20, 10);
  context.fillStyle = plate;
  context.fill();
  stroke(context, ink, 1);
  context.fillStyle = ink;
  context.fillText(text, x, y + 0.5);
}
