// Helpers that force a schedule on Node. snippets.h explains the markers.

//// pace
// The scenario passes the steps of SCHEDULE one by one. Each happens in millisecond `at`. Then the
// requests in `finish` complete, and the thread stays busy until millisecond `until`, which is what
// the loop's next look at the clock must see. A worker with no step left waits to be terminated.
const thread = threads.isMainThread ? 0 : threads.workerData;
const steps = SCHEDULE.filter((step) => (step.thread ?? 0) === thread);
const windows = WINDOWS[thread] ?? [];
const zero = sharedValue('zero', () => new Float64Array(new SharedArrayBuffer(8)));
const passed = sharedValue('passed', () => new Int32Array(new SharedArrayBuffer(4)));
SCHEDULE.forEach((step, turn) => (step.turn = turn));
let isPacing = false;

/** @type {(kind: string, act?: () => any) => any} */
function pace(kind, act) {
  if (kind === 'start') isPacing = true;
  const step = isPacing ? steps.shift() : undefined;
  if (step?.kind !== kind) {
    if (isPacing && step === undefined && thread > 0) nap(200); // if runWorker
    if (isPacing) stopPacing(step);
    return act?.();
  }
  awaitTurn(step); // if runWorker
  if (step.turn === 0) zero[0] = Math.ceil(monotonic());
  if (step.turn === 0) began[0] = zero[0]; // if now
  busyUntil(step.at);
  // If the machine has fallen behind, the rest of the schedule moves with it.
  zero[0] = Math.floor(monotonic()) - step.at;
  const result = act?.();
  Atomics.store(passed, 0, Number(step.turn) + 1); // if runWorker
  Atomics.notify(passed, 0); // if runWorker
  step.finish?.forEach(finishRequest); // if holdRequest
  if (steps[0]?.at <= (step.until ?? step.at)) awaitTurn(steps[0]); // if runWorker
  busyUntil(step.until ?? step.at);
  return result;
}

// Printing can take much of a millisecond, so lines wait, in order, until there is time.
/** @type {string[]} */
const heldLines = [];
process.on('exit', printHeldLines);

function printHeldLines() {
  if (heldLines.length > 0) console.log(heldLines.splice(0).join('\n'));
}

/** @type {(ms: number) => void} */
function busyUntil(ms) {
  for (let left; (left = zero[0] + ms - monotonic()) > 0; ) {
    if (left > 3 && heldLines.length > 0) printHeldLines();
    else if (left > 3) nap(left - 3);
  }
}

/** @type {(missed?: Step) => void} */
function stopPacing(missed) {
  isPacing = false;
  printHeldLines();
  if (missed !== undefined) console.error(`note: this run left the schedule at ${missed.at} ms`);
  requests.forEach((_, number) => finishRequest(number)); // if holdRequest
}

//// awaitTurn
// Lets the other threads pass the steps that come before this one.
/** @type {(step: Step) => void} */
function awaitTurn(step) {
  for (let count; (count = Atomics.load(passed, 0)) < Number(step.turn); ) {
    const patience = Math.max(0, zero[0] + step.at - monotonic()) + 200;
    if (Atomics.wait(passed, 0, count, patience) === 'timed-out') return;
  }
}

//// skipsWork
// Work lasts until its step.
function skipsWork() {
  pace('work');
  return isPacing;
}

//// pacedRefresh
/** @type {(timer: NodeJS.Timeout) => NodeJS.Timeout} */
function pacedRefresh(timer) {
  return pace('set', () => timer.refresh());
}

//// holdRequest
/** @type {{slot: number}[]} */
const requests = [];

// Returns how long the request may take if no step finishes it.
/** @type {(request: {slot: number}, ms: number) => number} */
function holdRequest(request, ms) {
  if (!isPacing) return ms;
  requests.push(request);
  return ms + 1000;
}

/** @type {(number: number) => void} */
function finishRequest(number) {
  if (requests[number]?.slot >= 0) finishNow(requests[number].slot);
}

//// spareThread
// A thread takes longer to make than a schedule allows, so they are made beforehand.
/** @type {import('node:worker_threads').Worker[]} */
const spares = [];
let threadsUsed = 0;

/** @type {(number: number) => import('node:worker_threads').Worker} */
function threadNumbered(number) {
  return (spares[number] ??= newThread('awaitScript((text) => eval(text))', number));
}

/** @type {(script: Function) => import('node:worker_threads').Worker} */
function spareThread(script) {
  const worker = threadNumbered(++threadsUsed);
  worker.ref();
  pace('spawn', () => worker.postMessage(String(script)));
  return worker;
}

/** @type {(compile: (text: string) => any) => void} */
function awaitScript(compile) {
  warmUp().then(() => {
    threads.parentPort?.postMessage({ kind: 'ready' });
    // From a younger port, so that the parent's messages wait for the next poll, as they really do.
    threads.parentPort?.once('message', (text) => {
      const { port1, port2 } = new threads.MessageChannel();
      port1.once('message', () => runWorker(compile(text)));
      port2.postMessage(null);
    });
  });
}

//// warmUp
// Code is slow the first time that it runs, and a schedule may leave less than a millisecond.
async function warmUp() {
  process.on('rejectionHandled', () => {}); // In place of a warning, which is slow to print.
  for (let round = 0; round < 3; round++) {
    if (threads.isMainThread) warmOutput();
    clearInterval(setInterval(() => {}).refresh());
    await new Promise((resolve) => setTimeout(resolve));
    await new Promise((resolve) => setImmediate(() => process.nextTick(resolve)));
    await new Promise((resolve) => io(() => resolve(0), 0)); // if io
    await new Promise((resolve) => onClose(() => resolve(0))); // if onClose
    await new Promise((resolve) => sendMessage(() => resolve(0))); // if sendMessage
  }
}

//// warmOutput
function warmOutput() {
  process.stdout.write('');
  const nowhere = new (require('node:stream').Writable)({ write: (_text, _code, done) => done() });
  new console.Console(nowhere).log(String(primitive([0])));
}

//// whenWarm
// Calls back once the loop has run dry, so that it starts afresh as it does after a main script.
/** @type {(script: () => void) => void} */
function whenWarm(script) {
  for (const { thread = 0 } of SCHEDULE) { // if runWorker
    if (thread === 0 || thread in spares) continue; // if runWorker
    threadNumbered(thread).once('message', () => spares[thread].unref()); // if runWorker
  } // if runWorker
  warmUp().then(() => process.once('beforeExit', () => script()));
}
