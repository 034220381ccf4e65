// The first of each Vitest project's `setupFiles`.
import { createRequire } from 'node:module';

/** @param {string} url */
const load = (url) => import(/* @vite-ignore */ url);

await createRequire(import.meta.url)('../vitest.js').attach(load);
