import { defineConfig } from 'vite';

export default defineConfig({
  // Relative addresses, so that dist/ works from any folder of any static host.
  base: './',
  server: { host: '127.0.0.1' },
  preview: { host: '127.0.0.1' },
});
