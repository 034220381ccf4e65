// An ES module that imports builtins, CommonJS and another module, and waits at its top level.
import fs, { readFile } from 'node:fs/promises';
import { EventEmitter } from 'events';
import { setTimeout as sleep } from 'node:timers/promises';
import counter, { next } from './lib/counter.js';
import greet from './lib/greet.mjs';
import { fileURLToPath } from 'node:url';

process.nextTick(() => console.log('tick'));
Promise.resolve().then(() => console.log('promise'));
console.log(next(), counter.next(), greet('module'), typeof EventEmitter);
await sleep(1);
const self = fileURLToPath(import.meta.url);
console.log((await readFile(self, 'utf8')).slice(0, 15), (await fs.stat(self)).isFile());
await readFile(`${self}.none`).catch((error) => console.log(error.code));
for await (const word of ['top', 'level']) console.log(word);
