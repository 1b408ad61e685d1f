/** The entry point of the map readers for Node. */
import '../node-disk.js';

export * from './index.js';
