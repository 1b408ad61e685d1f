export const numeral = (count: number): string => count.toLocaleString('en');

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${numeral(count)} ${count === 1 ? one : many}`;

export const rounded = (cost: number): string => numeral(+cost.toFixed(1));
