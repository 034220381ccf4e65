// Runs evsim commands, one for each message, on a system whose only file is the scenario.
import { runCommand } from '../../npm/engine/engine.js';

const SCENARIO = 3;
const REGULAR_FILE = 0o100644;
const MOST_OUTPUT = 64 << 20;

/** The engine's own stack, and a part of it that it uses up before the browser's much smaller one. */
const WHOLE_STACK = 8 << 20;
const SAFE_STACK = 256 << 10;

/** @typedef {{ engine: WebAssembly.Module, args: string[], name: string, code: string }} Job */

/** @param {Job} job @param {number} stackSize */
async function run({ engine, args, name, code }, stackSize) {
  const file = new TextEncoder().encode(code);
  /** @type {Record<number, BlobPart[]>} */
  const written = { 1: [], 2: [] };
  let [position, size, wantsOtherFile] = [0, 0, false];

  /** @param {string} path */
  function find(path) {
    if (path !== name) throw Object.assign(new Error('no such file'), { code: 'ENOENT' });
    return { dev: 1, ino: 1, mode: REGULAR_FILE, size: file.length };
  }

  const status = runCommand(engine, {
    args,
    env: {},
    stackSize,
    deferInterrupts() {},
    isInterrupted: () => false,
    isTerminal: () => false,
    examine: find,
    open(path) {
      wantsOtherFile ||= path !== name;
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
  if (wantsOtherFile)
    written[2].push('note: the playground runs .evl only; `npx evsim` runs scripts\n');
  if (stackSize < WHOLE_STACK && written[2].length > 0)
    written[2].push('note: in a browser the stack ends before that limit\n');
  return { status, out: await new Blob(written[1]).text(), err: await new Blob(written[2]).text() };
}

/** If the browser's stack ends, a second try lets the engine notice first, and say where. @param {Job} job */
const runDeeply = (job) =>
  run(job, WHOLE_STACK).catch((error) => {
    if (error.name !== 'RangeError' && error.name !== 'InternalError') throw error;
    return run(job, SAFE_STACK);
  });

addEventListener('message', async ({ data }) => {
  const failed = (/** @type {Error} */ error) => ({
    status: 3,
    out: '',
    err: `evsim: error: ${error.message}\n`,
  });
  postMessage(await runDeeply(data).catch(failed));
});
