// The WebAssembly engine, in workers. A command is stopped by ending its worker, so the page never
// waits for one.
//
// A script runs in the engine's worker. That is made from a `data:` address, so it has an origin of
// its own and none of the page's storage, and the page's content policy keeps it off the network.
// Whatever it sends back may be the script's doing, and is only ever used as text or as JSON.
/* global GIVEN, byId */

/**
 * @typedef {{ status: number, out: string, err: string }} Result
 * @typedef {Record<string, string>} Files By name.
 * @typedef {Worker & { hasEngine?: boolean }} Runner
 */

export const FILE_NAME = 'scenario.evl';
export const EXIT = { bad: 2, limit: 3 };

const MOST_IDLE = 3;
/** A command that is no longer wanted gets this long to end, since a new worker is slow to start. */
const GRACE_MS = 400;
const program = `data:text/javascript,${encodeURIComponent(GIVEN.worker)}`;

/** The one that was used last is the warmest, and is taken first. @type {Runner[]} */
const idle = [];

/** @param {string} id Of an element that holds gzip in base 64. */
function unpack(id) {
  const packed = Uint8Array.from(atob(byId(id).textContent ?? ''), (c) => c.charCodeAt(0));
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip')));
}

const parts = Promise.all([unpack('engine').arrayBuffer(), unpack('realm').text()]);

/**
 * Runs `evsim ARGS`. It rejects once the signal is aborted.
 * @param {string[]} args
 * @param {Files} files
 * @param {AbortSignal} signal
 * @returns {Promise<Result>}
 */
export async function evsim(args, files, signal) {
  const [engine, realm] = await parts;
  signal.throwIfAborted();
  /** @type {Runner} */
  const worker = idle.pop() ?? new Worker(program);
  return new Promise((resolve, reject) => {
    let timer = 0;
    function stop() {
      timer = setTimeout(() => worker.terminate(), GRACE_MS);
      reject(signal.reason);
    }
    signal.addEventListener('abort', stop);
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      reject(new Error(event.message));
    };
    worker.onmessage = ({ data }) => {
      signal.removeEventListener('abort', stop);
      clearTimeout(timer);
      worker.onmessage = null;
      if (idle.length < MOST_IDLE && data.isReusable) idle.push(worker);
      else worker.terminate();
      resolve({ status: Number(data.status), out: String(data.out), err: String(data.err) });
    };
    worker.postMessage({ args, files, ...(worker.hasEngine ? {} : { engine, realm }) });
    worker.hasEngine = true;
  });
}

const DATA = /(?<=<script id="data" type="application\/json">)[^<]*/;

/** The viewer's page, from the first command of all, which no script can have touched. */
const viewer = evsim(
  ['trace', '--format', 'html', FILE_NAME],
  { [FILE_NAME]: '' },
  new AbortController().signal,
);

/** The viewer's own page, with the data of the one that a worker sent. @param {string} page */
export async function trusted(page) {
  const data = DATA.exec(page)?.[0] ?? '';
  return (await viewer).out.replace(DATA, () => data);
}
