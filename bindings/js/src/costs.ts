/** Costs are fixed point in C. Here they are numbers of straight steps, and Infinity for none. */
import { TLR_COST_ONE } from './abi-basics.js';
import { real, refuse } from './errors.js';

const INFINITE = 2n ** 63n - 1n;

export function toCost(steps: unknown, name: string): bigint {
  const cost = Math.round(real(steps, name) * TLR_COST_ONE);
  if (cost === Infinity) return INFINITE;
  return Math.abs(cost) < 2 ** 63 ? BigInt(cost) : refuse(name, 'within 3e9 steps of 0', steps);
}

export function fromCost(cost: bigint): number {
  return cost === INFINITE ? Infinity : Number(cost) / TLR_COST_ONE;
}
