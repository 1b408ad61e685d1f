/** Colours are 0xRRGGBB. Overlays use the Okabe-Ito palette, which is safe for colour blindness. */

export const BACKGROUND = 0x121823;

export const COLOURS = {
  background: '#121823',
  white: '#ffffff',
  path: '#d55e00',
  range: '#0072b2',
  seen: '#f0e442',
  unit: '#009e73',
  crowd: '#cc79a7',
  river: '#2f7fd0',
  enemy: '#e5484d',
  hole: '#b36bff',
} as const;

/** The colour of each nation, from 1. The last is the user's own. */
export const NATION_COLOURS = [
  0xe5484d, 0x7b4fe0, 0xf0a000, 0xe060c0, 0x8a4b1f, 0x303848, 0x00c8a0,
];

export const nationColour = (nation: number): number =>
  NATION_COLOURS.at((nation - 1) % NATION_COLOURS.length) ?? 0;

/** A colour as an opaque pixel of an ImageData. */
export const toPixel = (colour: number): number =>
  0xff000000 | ((colour & 255) << 16) | (colour & 0xff00) | (colour >>> 16);

export function mix(under: number, over: number, share: number): number {
  const weight = Math.round(share * 256);
  const rest = 256 - weight;
  const redBlue = ((under & 0xff00ff) * rest + (over & 0xff00ff) * weight) >>> 8;
  const green = ((under & 0xff00) * rest + (over & 0xff00) * weight) >>> 8;
  return (redBlue & 0xff00ff) | (green & 0xff00);
}

const styles = new Map<number, string>();

export function css(colour: number): string {
  let style = styles.get(colour);
  if (!style) styles.set(colour, (style = `#${colour.toString(16).padStart(6, '0')}`));
  return style;
}
