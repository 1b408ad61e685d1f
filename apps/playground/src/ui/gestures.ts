import type { Point } from 'tilelore';

/** A press that moves less than this many pixels is a tap. */
const TAP_TOLERANCE = 6;

/** Points are pixels of the element. */
export interface Gestures {
  hover?(at: Point): void;
  leave?(): void;
  press?(at: Point, isFinger: boolean): void;
  release?(): void;
  tap(at: Point): void;
  /** `plain` is true for one finger or the main mouse button. */
  drag?(from: Point, to: Point, plain: boolean): void;
  zoom?(factor: number, about: Point): void;
}

const apart = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
const midway = (a: Point, b: Point) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
const placeOf = (event: MouseEvent) => ({ x: event.offsetX, y: event.offsetY });

/** Reads a mouse, a pen and fingers alike. */
export function onGestures(element: HTMLElement, gestures: Gestures): void {
  const held = new Map<number, Point>();
  let [dragged, plain] = [false, true];
  element.addEventListener('pointerdown', (event) => {
    element.setPointerCapture(event.pointerId);
    held.set(event.pointerId, placeOf(event));
    plain = held.size === 1 && event.button === 0;
    dragged = !plain;
    if (plain) gestures.press?.(placeOf(event), event.pointerType === 'touch');
  });
  element.addEventListener('pointermove', (event) => {
    const [from, to] = [held.get(event.pointerId), placeOf(event)];
    if (!from) return gestures.hover?.(to);
    if (!dragged && apart(from, to) < TAP_TOLERANCE) return;
    dragged = true;
    held.set(event.pointerId, to);
    const other = [...held].find(([id]) => id !== event.pointerId)?.[1];
    if (!other) return gestures.drag?.(from, to, plain);
    gestures.drag?.(midway(from, other), midway(to, other), false);
    gestures.zoom?.((apart(to, other) + 1) / (apart(from, other) + 1), midway(to, other));
  });
  element.addEventListener('pointerup', (event) => {
    if (held.delete(event.pointerId) && !dragged) gestures.tap(placeOf(event));
    gestures.release?.();
  });
  element.addEventListener('pointercancel', (event) => held.delete(event.pointerId));
  element.addEventListener('pointerleave', () => gestures.leave?.());
  element.addEventListener('contextmenu', (event) => event.preventDefault());
  // Otherwise Chromium takes a quick drag for a fling, and spends the next tap on stopping it.
  element.addEventListener('touchmove', (event) => event.preventDefault(), { passive: false });
  if (!gestures.zoom) return;
  const wheel = (event: WheelEvent) => {
    event.preventDefault();
    gestures.zoom?.(
      2 ** (-Math.max(-100, Math.min(100, event.deltaY * (event.deltaMode ? 33 : 1))) / 400),
      placeOf(event),
    );
  };
  element.addEventListener('wheel', wheel, { passive: false });
}
