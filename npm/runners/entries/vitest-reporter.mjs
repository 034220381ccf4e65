// For Vitest's `--reporter`. Vite would take a CommonJS file that is imported for a module.
import { createRequire } from 'node:module';

export default createRequire(import.meta.url)('../vitest.js').Reporter;
