// usage: node tools/wasm-imports.js FILE.wasm
//
// Fails if the engine needs a system call that src/wasm/ does not give it. The linker lets that
// pass, and the engine would then not start.
'use strict';
const fs = require('node:fs');

const { Module } = /** @type {any} */ (globalThis).WebAssembly;

for (const { module, name } of Module.imports(new Module(fs.readFileSync(process.argv[2])))) {
  if (module === 'system') continue;
  console.error(`error: the engine calls ${name} (${module}); give it a stand-in in src/wasm/`);
  process.exitCode = 1;
}
