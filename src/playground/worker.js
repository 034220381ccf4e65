// Runs evsim commands, one for each message, on a system whose only file is the scenario.
import { runCommand } from '../../npm/engine/engine.js';

const SCENARIO = 3;
const REGULAR_FILE = 0o100644;
const MOST_OUTPUT = 64 << 20;

/** A browser gives a worker under 1 MB of stack, and the engine's calls take some of that. */
const STACK_SIZE = 256 << 10;

/** @param {{ engine: WebAssembly.Module, args: string[], name: string, code: string }} job */
async function run({ engine, args, name, code }) {
  const file = new TextEncoder().encode(code);
  /** @type {Record<number, BlobPart[]>} */
  const written = { 1: [], 2: [] };
  let [position, size] = [0, 0];

  /** @param {string} path */
  function find(path) {
    if (path !== name) throw Object.assign(new Error('no such file'), { code: 'ENOENT' });
    return { dev: 1, ino: 1, mode: REGULAR_FILE, size: file.length };
  }

  const status = runCommand(engine, {
    args,
    env: {},
    stackSize: STACK_SIZE,
    deferInterrupts() {},
    isInterrupted: () => false,
    isTerminal: () => false,
    examine: find,
    open(path) {
      find(path);
      position = 0;
      return SCENARIO;
    },
    close() {},
    read(_, bytes) {
      const part = file.subarray(position, (position += bytes.length));
      bytes.set(part);
      return part.length;
    },
    write(descriptor, bytes) {
      if ((size += bytes.length) > MOST_OUTPUT)
        throw new Error(`the output is past the playground's limit of ${MOST_OUTPUT >> 20} MiB`);
      written[descriptor].push(bytes.slice());
      return bytes.length;
    },
  });
  return { status, out: await new Blob(written[1]).text(), err: await new Blob(written[2]).text() };
}

addEventListener('message', async ({ data }) => {
  const failed = (/** @type {Error} */ error) => ({
    status: 3,
    out: '',
    err: `evsim: error: ${error.message}\n`,
  });
  postMessage(await run(data).catch(failed));
});
