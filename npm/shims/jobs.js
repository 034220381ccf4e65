// Work of `zlib` and `crypto` in the thread pool. Node announces each stream and each job as an async
// resource, which is taken over here, so that the engine says when its work comes back.
'use strict';
const { OWNER, aside, currentRun } = require('../guest/patch.js');
const { emptyTrip, travel } = require('./fs/pool.js');
const { noteRealDraw } = require('./real-values.js');
const { CALL, TRIP } = require('../guest/wire.js');

/** @typedef {import('../guest/run.js').Run} Run */

/** These are slow on purpose, so no usual length of a trip covers them. */
const SLOW = /^(ARGON2|CHECKPRIME|DERIVEBITS|KEYPAIRGEN|PBKDF2|RANDOMPRIME|SCRYPT)/;

/** @type {(owner: any, key: string, value: import('../guest/patch.js').Callable) => void} */
const override = (owner, key, value) =>
  void Object.defineProperty(owner, key, { value, writable: true, configurable: true });

/** Each write is done at once, as its trip comes back. @param {any} handle */
function adoptZlib(handle) {
  const { init, write, close } = handle;
  /** @type {() => void} */
  let onWritten;
  let isClosed = false;
  override(handle, 'init', (...values) => {
    onWritten = values.find((value) => typeof value === 'function');
    return init.apply(handle, values);
  });
  override(handle, 'close', () => ((isClosed = true), close.call(handle)));
  override(handle, 'write', (...values) => {
    const run = currentRun();
    if (!run) return write.apply(handle, values);
    travel(run, 'zlib', emptyTrip(), () => {
      const { onerror } = handle;
      /** @type {unknown[] | undefined} */
      let failure;
      handle.onerror = (/** @type {unknown[]} */ ...details) => (failure = details);
      if (!isClosed) handle.writeSync(...values);
      handle.onerror = onerror;
      if (failure) onerror.apply(handle, failure);
      else onWritten.call(handle);
    });
  });
}

/** The job really runs in the pool, and its result is kept until the engine asks. @type {(run: Run, type: string, job: any) => void} */
function adoptCrypto(run, type, job) {
  if (type === 'RANDOMBYTESREQUEST') noteRealDraw(run);
  const start = job.run;
  /** Returns what takes the real result. @param {(...values: any[]) => void} deliver */
  function depart(deliver) {
    /** @type {unknown[]} */
    let result = [];
    const id = run.enrolOnce(() => deliver(...result));
    const length = SLOW.test(type) ? TRIP.anyTime : TRIP.usual;
    const name = `crypto (${type.replace('REQUEST', '').toLowerCase()})`;
    run.tell(CALL.trip, { id, a: length, place: run.site(name) });
    const finish = run.beginRealWork(id);
    job[OWNER] = null;
    return (/** @type {unknown[]} */ ...values) => ((result = values), finish());
  }
  override(job, 'run', () => {
    const { ondone } = job;
    if (ondone) job.ondone = depart((...values) => ondone.apply(job, values));
    const result = start.call(job);
    if (typeof result?.then !== 'function') return result;
    // Newer Nodes settle a promise of Web Crypto's themselves.
    return new Promise((resolve, reject) => {
      const take = depart((isKept, value) => (isKept ? resolve : reject)(value));
      aside(() => result.then(take.bind(null, true), take.bind(null, false)));
    });
  });
}

/**
 * What takes over a new resource, if it is one of these.
 * @type {(type: string, resource: any) => ((run: Run) => void) | undefined}
 */
function adopterOf(type, resource) {
  if (type === 'ZLIB') return () => adoptZlib(resource);
  if (type.endsWith('REQUEST') && typeof resource.run === 'function')
    return (run) => adoptCrypto(run, type, resource);
  return undefined;
}

module.exports = { adopterOf };
