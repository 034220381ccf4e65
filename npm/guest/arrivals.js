// Events that come to a run from outside: over a socket, from a mock or another process, or as a
// page's frame. The engine decides when each comes. Its rules are in src/host/lanes.c and lateness.c.
'use strict';
const { withoutCredentials } = require('./credentials.js');
const { expectedIn, record } = require('./history.js');
const { aside, perRun } = require('./patch.js');
const { callerOf } = require('./places.js');
const { CALL } = require('./wire.js');

/**
 * @typedef {import('./run.js').Run} Run
 * @typedef {Pick<Event, 'name' | 'place'>} Source
 *
 * @typedef {object} Event
 * @property {keyof typeof KINDS} kind It decides how late the event may be. A frame also keeps to
 *   the display's beat, so ask for one frame at a time.
 * @property {string} [lane] Events of one lane keep their order. Traces show its name.
 * @property {string} name The same in every run.
 * @property {import('./places.js').Place} [caller] The line in another file that led to `place`.
 * @property {() => string} [describe] The event in the user's terms. It is called at once, and only
 *   in a run that is told in detail.
 * @property {import('./places.js').Place} [place] Where it is put down to, if not the caller.
 *
 * @typedef {object} Arrival Each does nothing once the event has come or been cancelled.
 * @property {() => void} cancel
 * @property {() => void} ref
 * @property {() => void} unref The event still comes, but does not keep the loop alive.
 */

/** As EvArrivalKind in src/host/calls.h. */
const KINDS = { socket: 1, mock: 2, frame: 3, process: 4 };

/** The names of events that seldom matter to a story. */
const DETAILS = /^(accept|connect|end of .*|frame|look-up)$/;

const stateOf = perRun(() => ({
  /** Numbered from 1, by first use. @type {Map<string, number>} */
  lanes: new Map(),
  lastLane: 0,
}));

/** @type {(state: ReturnType<typeof stateOf>, lane: string | undefined) => number} */
function numberOf(state, lane) {
  if (lane === undefined) return ++state.lastLane;
  if (!state.lanes.has(lane)) state.lanes.set(lane, ++state.lastLane);
  return /** @type {number} */ (state.lanes.get(lane));
}

/** Two texts, as the wire carries them. @param {string[]} texts */
const joined = (texts) => texts.map((text) => text.replaceAll('\0', '')).join('\0');

/** @type {(run: Run, event: Source) => number} */
const siteOf = (run, event) =>
  run.wire.site(event.name, 'place' in event ? event.place : run.placeOf(event.name));

/** @type {(run: Run, id: number, isOpen: () => boolean, close: () => void) => Arrival} */
const controls = (run, id, isOpen, close) => ({
  cancel() {
    if (!isOpen()) return;
    close();
    run.tell(CALL.cancel, { id });
    run.release(id);
  },
  ref: () => void (isOpen() && run.tell(CALL.reference, { id, a: 1 })),
  unref: () => void (isOpen() && run.tell(CALL.reference, { id })),
});

/** @type {(run: Run, event: Event, description: string) => import('./history.js').Entry} */
function entryFor(run, event, description) {
  const what = withoutCredentials(description);
  const place = 'place' in event ? event.place : run.placeOf(event.name);
  const caller = event.caller ?? callerOf(place);
  // The path of a request, or the key of a command.
  const key = what.split(/[ ?]/)[1];
  return { what, place, caller, key, kind: DETAILS.test(event.name) ? 'detail' : 'event' };
}

/**
 * Has the engine call `callback` as a task of a poll phase, in the present async context.
 * @type {(run: Run, event: Event, callback: () => void) => Arrival}
 */
function arrive(run, event, callback) {
  const { kind, lane, describe } = event;
  const state = stateOf(run);
  let isPending = true;
  const settle = () => (isPending = false);
  const entry = run.isInDetail && describe ? entryFor(run, event, aside(describe)) : undefined;
  if (entry?.what) expectedIn(run).push(entry);
  const id = run.enrolOnce(() => {
    settle();
    if (entry?.what) record(run, entry);
    callback();
  });
  run.tell(CALL.arrive, {
    id,
    a: KINDS[kind],
    b: numberOf(state, lane),
    place: siteOf(run, event),
    text: run.isInDetail ? joined([entry?.what ?? '', lane ?? '']) : '',
  });
  return controls(run, id, () => isPending, settle);
}

/**
 * Keeps the loop alive until it is cancelled, as a server that listens does.
 * @type {(run: Run, source: Source) => Arrival}
 */
function keepOpen(run, source) {
  let isOpen = true;
  const id = run.enrol(() => {});
  run.tell(CALL.handle, { id, place: siteOf(run, source) });
  return controls(
    run,
    id,
    () => isOpen,
    () => (isOpen = false),
  );
}

/**
 * Has `callback` called where libuv would: from its pending queue, which it runs on either side of
 * the poll phase, or in the close phase.
 * @type {(run: Run, phase: 'pending' | 'close', source: Source, callback: () => void) => void}
 */
function defer(run, phase, source, callback) {
  const id = run.enrolOnce(() => callback());
  run.tell(CALL.defer, { id, a: Number(phase === 'close'), place: siteOf(run, source) });
}

module.exports = { KINDS, arrive, defer, keepOpen };
