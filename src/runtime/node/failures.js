// Failed assertions. Each counts against the run even if the script catches what is thrown, unless
// something expected it.
'use strict';

/** @type {{error: unknown, message: string, place: [number, number]}[]} */
let standing = [];

const tell = () => host.setFailure(standing[0]?.message, ...(standing[0]?.place ?? [0, 0]));

/** @type {(message: string, error?: unknown) => void} */
function noteFailure(message, error) {
  // One that nothing can excuse hides all that come after it.
  if (standing.length > 0 && standing[standing.length - 1].error === undefined) return;
  if (standing.push({ error, message, place: host.here() }) === 1) tell();
}

/**
 * Takes back the failures that `error` is, or holds as its cause or among its errors.
 * @param {any} error
 */
function excuse(error) {
  const held = new Set([error]);
  for (const it of held) {
    if (it instanceof Error && it.cause) held.add(it.cause);
    if (it instanceof AggregateError) for (const inner of it.errors) held.add(inner);
  }
  standing = standing.filter((it) => it.error === undefined || !held.has(it.error));
  tell();
}

module.exports = { excuse, noteFailure };
