/** Turns the statuses of C into exceptions. */
import * as abi from './abi.js';
import { rethrow } from './callbacks.js';
import { TileloreError, type ErrorCode } from './errors.js';
import type { Handle } from './handle.js';
import { c, scoped, textAt } from './memory.js';

/** `message` is the address of the C error message, if the call has one. */
export function fail(status: number, message = c.tlr_status_text(status)): never {
  throw new TileloreError(abi.tlr_status.decode(status) as ErrorCode, textAt(message));
}

export function check(status: number): void {
  if (status < 0) fail(status);
}

/** Makes a call that reports failure through a tlr_error. Call this within scoped(). */
export function withError(call: (error: number) => number): void {
  const error = abi.tlr_error.put({});
  const status = call(error);
  if (status < 0) fail(status, abi.tlr_error.read(error).message);
}

/**
 * Makes a call that changes an object, within scoped(). It throws on an error, whose text `errorOf`
 * gives, and otherwise returns the status.
 */
export function change(
  object: Handle,
  errorOf: (address: number) => number,
  call: (address: number) => number,
): abi.tlr_status {
  const address = object.editable;
  const status = scoped(() => call(address));
  rethrow();
  if (status < 0) fail(status, errorOf(address));
  return abi.tlr_status.decode(status);
}
