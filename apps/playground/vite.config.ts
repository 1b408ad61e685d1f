import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { manual } from './tools/manual.js';

export default defineConfig({
  // Relative addresses, so that dist/ works from any folder of any static host.
  base: './',
  plugins: [manual(fileURLToPath(new URL('../..', import.meta.url)))],
  build: { rolldownOptions: { checks: { pluginTimings: false } } },
  worker: { format: 'es' },
  server: { host: '127.0.0.1' },
  preview: { host: '127.0.0.1' },
});
