// Helpers that an exported scenario can use on Node. snippets.h explains the markers.

//// threads
const threads = require('node:worker_threads');

//// monotonic
// Milliseconds on the clock that timers follow.
function monotonic() {
  return Number(process.hrtime.bigint()) / 1e6;
}

//// nap
// Blocks the thread without keeping a core busy.
/** @type {(ms: number) => void} */
function nap(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

//// sharedValue
// Made once by the main thread, and inherited by each worker.
/** @type {<T>(name: string, make: () => T) => T} */
function sharedValue(name, make) {
  if (threads.isMainThread) threads.setEnvironmentData(name, Object(make()));
  return Object(threads.getEnvironmentData(name));
}

//// pool
// I/O that needs no network and no timer. A request is a real job of the thread pool, which blocks
// on a FIFO until a helper thread opens the other end. `dues` holds a time for each FIFO, 0 if it
// is free, or -1 once it has been opened. Node 18 and 20 start the pool before a module runs, so
// for more than four requests at once they need UV_THREADPOOL_SIZE in the environment.
const fs = require('node:fs');
const pool = sharedValue('pool', () => {
  const size = 32;
  process.env.UV_THREADPOOL_SIZE ??= String(size);
  const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/evsim-`);
  const fifos = Array.from({ length: size }, (_, slot) => `${folder}/${slot}`);
  require('node:child_process').execFileSync('mkfifo', fifos);
  const dues = new BigInt64Array(new SharedArrayBuffer(8 * size));
  const bell = new Int32Array(new SharedArrayBuffer(4));
  const source = `${monotonic}; ${openFifo}; const fs = require('node:fs');
    (${openFifosWhenDue})(require('node:worker_threads').workerData)`;
  new threads.Worker(source, { eval: true, execArgv: [], workerData: { fifos, dues, bell } }).unref();
  Atomics.wait(bell, 0, 0);
  process.on('exit', closePool);
  return { folder, fifos, dues, bell };
});

/** @type {(pool: {fifos: string[], dues: BigInt64Array, bell: Int32Array}) => void} */
function openFifosWhenDue(pool) {
  Atomics.store(pool.bell, 0, 1);
  Atomics.notify(pool.bell, 0);
  for (;;) {
    const rings = Atomics.load(pool.bell, 0);
    const dues = Array.from(pool.dues, (due) => (due > 0 ? Number(due) / 1000 : Infinity));
    const first = Math.min(...dues);
    if (first > monotonic()) Atomics.wait(pool.bell, 0, rings, first - monotonic());
    else if (!dues.some((due, slot) => due === first && openFifo(pool, slot))) {
      dues.forEach((due, slot) => due < monotonic() - 20 && openFifo(pool, slot));
      Atomics.wait(pool.bell, 0, rings, 0.1);
    }
  }
}

// Fails while no thread of the pool has taken the request.
/** @type {(pool: {fifos: string[], dues: BigInt64Array}, slot: number) => boolean} */
function openFifo({ fifos, dues }, slot) {
  const due = Atomics.load(dues, slot);
  try {
    fs.closeSync(fs.openSync(fifos[slot], fs.constants.O_WRONLY | fs.constants.O_NONBLOCK));
  } catch {
    return false;
  }
  Atomics.compareExchange(dues, slot, due, -1n);
  return true;
}

// Node cannot exit while a thread of the pool is blocked.
function closePool() {
  if (!threads.isMainThread || !fs.existsSync(pool.folder)) return;
  for (const fifo of pool.fifos) fs.openSync(fifo, 'r+');
  fs.rmSync(pool.folder, { recursive: true });
}

// Returns once the next poll phase is sure to see the request in `slot`.
/** @type {(slot: number) => void} */
function finishNow(slot) {
  for (let tries = 0; pool.dues[slot] > 0 && tries < 500 && !openFifo(pool, slot); tries++) {
    nap(0.02);
  }
  nap(0.05);
}

//// io
// One completion in the poll phase, `ms` from now.
/** @type {(callback: () => void, ms?: number) => void} */
function io(callback, ms = 10) {
  const request = { slot: -1 };
  const start = () => {
    const due = BigInt(1000 * (Math.floor(monotonic()) + Math.ceil(Math.max(ms || 0, 0))));
    request.slot = pool.dues.findIndex((_, at) => !Atomics.compareExchange(pool.dues, at, 0n, due));
    if (request.slot < 0) return void setTimeout(() => fs.stat('.', () => callback()), ms);
    const fifo = pool.fifos[request.slot];
    // Unlike fs.open, this goes through the pool in every version. It copies nothing.
    fs.copyFile(fifo, fifo, fs.constants.COPYFILE_EXCL, () => {
      Atomics.store(pool.dues, request.slot, 0n);
      request.slot = -1;
      pace('response'); // if pace
      callback();
    });
    if (!(ms > 0)) return finishNow(request.slot);
    Atomics.add(pool.bell, 0, 1);
    Atomics.notify(pool.bell, 0);
  };
  start(); // unless pace
  ms = holdRequest(request, ms); // if pace
  pace('request', start); // if pace
}

//// onClose
// A port would make an uncaught exception of a rejected promise that its listener returns.
/** @type {(callback: () => void) => void} */
function onClose(callback) {
  callback = paced('close', callback); // if pace
  new MessageChannel().port1.once('close', () => void callback()).close();
}

//// sendMessage
// The scenario's one channel keeps the loop alive only while a message is on its way.
const channel = new MessageChannel();
/** @type {(() => void)[]} */
const receivers = [];
channel.port1.on('message', () => {
  const receiver = receivers.shift();
  if (receivers.length === 0) channel.port1.unref();
  pace('message'); // if pace
  receiver?.();
});
channel.port1.unref();

/** @type {(receiver: () => void) => void} */
function sendMessage(receiver) {
  receivers.push(receiver);
  channel.port1.ref();
  channel.port2.postMessage(null);
}

//// thrownValue
// Node wraps the reason of an unhandled rejection in an error, so note the reason on its way past.
/** @type {unknown} */
let lastReason;
process.emit = new Proxy(process.emit, {
  apply(emit, target, values) {
    if (values[0] === 'unhandledRejection') lastReason = values[1];
    return Reflect.apply(emit, target, values);
  },
});

/** @type {(error: unknown, origin: unknown) => unknown} */
function thrownValue(error, origin) {
  const isWrapped = origin === 'unhandledRejection' && Object(error).code === 'ERR_UNHANDLED_REJECTION';
  return isWrapped ? lastReason : error;
}

//// on
/** @type {(type: string, listener: (value: unknown) => void) => void} */
function on(type, listener) {
  process.on(type, (value, origin) => {
    if (type !== 'uncaughtException') return listener(value);
    listener(thrownValue(value, origin)); // unless pool
    try { // if pool
      listener(thrownValue(value, origin)); // if pool
    } catch (error) { // if pool
      closePool(); // if pool
      throw error; // if pool
    } // if pool
  });
}

//// newThread
// The new thread has the same helpers.
/** @type {(code: string, workerData?: number) => import('node:worker_threads').Worker} */
function newThread(code, workerData) {
  const source = `'use strict'; const { ${Object.keys(helpers)} } = (${makeHelpers})(); ${code};`;
  return new threads.Worker(source, { eval: true, execArgv: [], workerData });
}

//// startWorker
// A worker's lines and its fatal error travel with its messages, so that all keep their order.
/** @type {(script: Function) => object} */
function startWorker(script) {
  let worker;
  worker = newThread(`runWorker(${script})`); // unless pace
  worker = spareThread(script); // if pace
  /** @type {((value: unknown) => void)[]} */
  const listeners = [];
  worker.on('error', () => {});
  worker.on('message', ({ kind, value }) => {
    if (kind === 'line') printLine(value);
    if (kind === 'end') endRun(value); // if endRun
    if (kind === 'error') throw value;
    for (const listener of kind === 'value' ? [...listeners] : []) {
      try {
        listener(value);
      } catch (error) {
        process.nextTick(() => {
          throw error;
        });
      }
    }
  });
  return {
    post(value = null) {
      worker.postMessage(value); // unless pace
      pace('post', () => worker.postMessage(value)); // if pace
    },
    onMessage: (listener = () => {}) => void listeners.push(listener),
    terminate: () => void worker.terminate(),
  };
}

//// runWorker
/** @type {(script: (parent: object) => void) => void} */
function runWorker(script) {
  process.on('uncaughtExceptionMonitor', (error, origin) => {
    if (process.listenerCount('uncaughtException') > 0) return;
    tellParent('error', thrownValue(error, origin));
  });
  pace('start'); // if pace
  script({
    post: (value = null) => tellParent('value', value),
    onMessage: (/** @type {Function} */ listener) =>
      void threads.parentPort?.on('message', (value) => void listener(value)),
  });
}

/** @type {(kind: string, value: unknown) => void} */
function tellParent(kind, value) {
  threads.parentPort?.postMessage({ kind, value }); // unless pace
  pace('post', () => threads.parentPort?.postMessage({ kind, value })); // if pace
}

//// printLine
/** @type {(line: string) => void} */
function printLine(line) {
  if (!threads.isMainThread) return tellParent('line', line); // if runWorker
  console.log(line); // unless pace
  pace('log', () => heldLines.push(line)); // if pace
  if (!isPacing || steps.length === 0) printHeldLines(); // if pace
}

//// now
const began = sharedValue('began', () => new Float64Array(new SharedArrayBuffer(8)));
began[0] ||= Math.floor(monotonic());

function now() {
  return Math.floor(monotonic() - began[0]);
}

//// endRun
// Stops at once: no `catch`, `finally` or exit listener runs.
/** @type {(failure?: string) => void} */
function endRun(failure) {
  if (!threads.isMainThread) tellParent('end', failure); // if runWorker
  if (!threads.isMainThread) nap(Infinity); // if runWorker
  if (failure !== undefined) console.error(failure);
  closePool(); // if pool
  process.removeAllListeners('exit');
  process.exit(failure === undefined ? 0 : 1);
}

//// checkTime
function checkTime() {
  if (now() > UNTIL) endRun();
}

//// watchTime
function watchTime() {
  checkTime();
  setTimeout(watchTime, Math.min(UNTIL + 1 - now(), 2 ** 30)).unref();
}
