// The WebAssembly engine, in workers. A command is stopped by ending its worker, so the page never
// waits for one.
/* global GIVEN, byId */

/** @typedef {{ status: number, out: string, err: string }} Result */

export const FILE_NAME = 'scenario.evl';
export const EXIT = { bad: 2, limit: 3 };

const MOST_IDLE = 2;
const program = URL.createObjectURL(new Blob([GIVEN.worker], { type: 'text/javascript' }));

/** @type {Worker[]} */
const idle = [];

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function compile() {
  const packed = Uint8Array.from(atob(byId('engine').textContent ?? ''), (c) => c.charCodeAt(0));
  const bytes = new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'));
  return WebAssembly.compile(await new Response(bytes).arrayBuffer());
}

/**
 * Runs `evsim ARGS`, where FILE_NAME holds `code`. It rejects once the signal is aborted.
 * @param {string[]} args
 * @param {string} code
 * @param {AbortSignal} signal
 * @returns {Promise<Result>}
 */
export async function evsim(args, code, signal) {
  const engine = await (compiled ??= compile());
  signal.throwIfAborted();
  const worker = idle.pop() ?? new Worker(program);
  return new Promise((resolve, reject) => {
    /** @param {unknown} reason */
    function end(reason) {
      worker.terminate();
      reject(reason);
    }
    const stop = () => end(signal.reason);
    signal.addEventListener('abort', stop);
    worker.onerror = (event) => end(new Error(event.message));
    worker.onmessage = ({ data }) => {
      signal.removeEventListener('abort', stop);
      if (idle.length < MOST_IDLE) idle.push(worker);
      else worker.terminate();
      resolve(data);
    };
    worker.postMessage({ engine, args, name: FILE_NAME, code });
  });
}
