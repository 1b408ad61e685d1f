/** The entry point for Node. */
import './node-disk.js';

export * from './index.js';
