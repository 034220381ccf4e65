// The panels that show the state of a run after a moment. Each is drawn afresh for every step.
/* global NONE, byId, make, scrollWithin, countUpTo */
/* global hueOf, queueTitle, sayCause, sayCount, sayLine, sayThread, sayTime */
/* exported showStack, showQueues, showConsole, showCauses, showPage, showPhases */

const NODE_QUEUES = ['ticks', 'microtasks', 'timers', 'network', 'messages', 'immediates', 'close'];
const BROWSER_QUEUES = [
  'microtasks',
  'input',
  'timers',
  'network',
  'messages',
  'rendering',
  'animation',
  'user-blocking',
  'user-visible',
  'background',
  'idle',
  'rejections',
];
const OUTSIDE = ['timer', 'requests', 'promises', 'user', 'vsync', 'workers'];
const FRAMES_LISTED = 40;
const CAUSES_LISTED = 60;
const ELEMENTS_LISTED = 100;
const WORKERS_LISTED = 8;

/**
 * @param {string} classes
 * @param {string} name
 * @param {string} detail
 */
function chip(classes, name, detail) {
  return make(
    'li',
    { class: `chip ${classes}` },
    name,
    ...(detail ? [' ', make('small', {}, detail)] : []),
  );
}

/** @param {string} text */
function remark(text) {
  return make('li', { class: 'empty' }, text);
}

/**
 * @param {Run} run
 * @param {number} thread
 * @param {number} moment
 */
function stackOf(run, thread, moment) {
  const stack = run.stack(thread, moment);
  const items = stack
    .slice(0, FRAMES_LISTED)
    .map((frame) =>
      chip(
        hueOf(run.queue(run.callbackAt(frame))),
        run.label(frame) || 'block',
        sayLine(run, frame),
      ),
    );
  if (stack.length > items.length)
    items.push(remark(`and ${sayCount(stack.length - items.length)} more`));
  const heading = run.threads.length > 1 ? [make('h3', {}, sayThread(thread))] : [];
  return make(
    'div',
    {},
    ...heading,
    make('ol', {}, ...(items.length > 0 ? items : [remark('empty')])),
  );
}

/**
 * Shows the main thread's stack, and beside it that of the worker that acts, or else the first.
 * @param {Run} run
 * @param {number} moment
 */
function showStack(run, moment) {
  const threads = run.threads.length > 1 ? [0, run.data.thread[moment] || 1] : [0];
  byId('stack').replaceChildren(...threads.map((thread) => stackOf(run, thread, moment)));
  byId('stack').scrollTop = 0;
}

/**
 * @param {Run} run
 * @param {number} moment
 * @param {Waiting} waiting
 */
function queueRow(run, moment, { thread, queue, count, first }) {
  const { task, amount } = run.data;
  const items = first.map((entry) => {
    const due =
      amount[entry] >= 0 && (OUTSIDE.includes(queue) || queue === 'timers')
        ? `due ${sayTime(amount[entry])}`
        : '';
    const detail = [sayLine(run, task[entry]), due].filter(Boolean).join(', ');
    const hue = run.isFrom(task[entry], 'failedRequest') ? 'fails' : hueOf(queue);
    return chip(`${hue}${entry === moment ? ' new' : ''}`, run.label(entry), detail);
  });
  if (count > first.length) items.push(remark(`and ${sayCount(count - first.length)} more`));
  const callback = run.callbackAt(moment);
  const isRunning =
    callback !== NONE &&
    run.data.thread[moment] === thread &&
    run.takenFrom[callback] !== NONE &&
    run.shownQueue(run.takenFrom[callback], Infinity) === queue;
  const title = `${thread > 0 ? `${sayThread(thread)}: ` : ''}${queueTitle(run, queue)}`;
  return make(
    'div',
    { class: `queue${isRunning ? ' running' : ''}`, 'data-queue': queue, 'data-thread': thread },
    make('h3', {}, title),
    make('ol', { 'aria-label': title }, ...items),
  );
}

/**
 * @param {Run} run
 * @param {number} moment
 */
function workersRow(run, moment) {
  const started = [...run.threads.keys()].filter(
    (thread) => thread > 0 && run.threads[thread].moments[0] <= moment,
  );
  const items = started.slice(0, WORKERS_LISTED).map((thread) => {
    const isBusy = run.stack(thread, moment).length > 0;
    return chip(isBusy ? 'task' : 'idle', sayThread(thread), isBusy ? 'running' : 'at rest');
  });
  if (started.length > items.length)
    items.push(remark(`and ${sayCount(started.length - items.length)} more`));
  return make(
    'div',
    { class: 'queue' },
    make('h3', {}, 'threads'),
    make('ol', { 'aria-label': 'threads' }, ...items),
  );
}

/**
 * Fills both the queues and what waits outside. A queue that the run uses keeps its row while it
 * is empty, so that nothing jumps between steps.
 * @param {Run} run
 * @param {number} moment
 */
function showQueues(run, moment) {
  const waiting = run.waiting(moment);
  /** @param {string[]} queues @param {(queue: string) => boolean} keepsRow */
  const rows = (queues, keepsRow) =>
    [
      ...queues.filter(keepsRow).map(
        (queue) =>
          waiting.find((w) => w.thread === 0 && w.queue === queue) ?? {
            thread: 0,
            queue,
            count: 0,
            first: [],
          },
      ),
      ...waiting.filter((w) => w.thread > 0 && queues.includes(w.queue)),
    ].map((row) => queueRow(run, moment, row));

  const queues = run.isNode ? NODE_QUEUES : BROWSER_QUEUES;
  const keepsRow = (/** @type {string} */ queue) => queue === 'microtasks' || run.uses(queue);
  const unused = queues.filter((queue) => !keepsRow(queue)).map((queue) => queueTitle(run, queue));
  byId('queues').replaceChildren(...rows(queues, keepsRow));
  if (unused.length > 0)
    byId('queues').append(make('p', { class: 'unused' }, `Empty throughout: ${unused.join(', ')}`));

  const outside = rows(OUTSIDE, (queue) => run.uses(queue));
  if (run.threads.length > 1) outside.push(workersRow(run, moment));
  byId('outside').replaceChildren(
    ...(outside.length > 0 ? outside : [make('p', { class: 'empty' }, 'nothing in this run')]),
  );
  for (const box of [byId('queues'), byId('outside')]) {
    const row = box.querySelector('.new') ?? box.querySelector('.running h3');
    if (row instanceof HTMLElement) scrollWithin(box, row);
  }
}

/**
 * Replaces a list of buttons, and keeps the keyboard's focus on the one that had it.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} items
 */
function replaceButtons(list, items) {
  const focused = list.contains(document.activeElement)
    ? document.activeElement?.getAttribute('data-moment')
    : null;
  list.replaceChildren(...items);
  const again = focused && list.querySelector(`[data-moment="${focused}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/**
 * @param {Run} run
 * @param {number} moment
 * @param {number} upTo A later moment, while lines that are not printed yet keep their places.
 * @param {number} effect The line that is picked, or NONE.
 * @param {number} most How many of the latest lines to list.
 */
function showConsole(run, moment, upTo, effect, most) {
  const list = byId('console');
  const count = countUpTo(run.output, upTo);
  const items = run.output.slice(Math.max(0, count - most), count).map((line) =>
    make(
      'li',
      { class: line > moment && 'later' },
      make(
        'button',
        {
          type: 'button',
          class: run.kind(line),
          'data-moment': line,
          'aria-current': line === moment && 'step',
          'aria-pressed': String(line === effect),
        },
        run.text(line) || ' ',
      ),
      ...(run.threads.length > 1 ? [make('small', {}, sayThread(run.printerOf(line)))] : []),
    ),
  );
  if (count > items.length)
    items.unshift(
      make(
        'li',
        {},
        make(
          'button',
          { type: 'button', id: 'earlier', class: 'link' },
          `${sayCount(count - items.length)} earlier lines`,
        ),
      ),
    );
  const missing = upTo === run.last ? run.data.missingLines : 0;
  if (missing > 0) items.push(remark(`${sayCount(missing)} later lines are missing`));
  replaceButtons(list, items);
  const extent = `${run.data.number} ${count} ${missing}`;
  const current = list.querySelector('[aria-current]')?.parentElement;
  if (items.length > 0 && list.dataset.extent !== extent)
    scrollWithin(list, current ?? items[items.length - 1]);
  list.dataset.extent = extent;
}

/**
 * @param {Run} run
 * @param {number} moment
 * @param {number} effect The printed line whose causes are shown, or NONE.
 */
function showCauses(run, moment, effect) {
  byId('causes-panel').hidden = effect === NONE;
  const { chain, isWhole } = run.causes(effect, CAUSES_LISTED);
  const items = chain.map((cause, i) => {
    // A user's event is planned before the first step, so its link leads to where it is handled.
    const isPlanned = run.kind(cause) === 'queued' && run.queue(cause) === 'user';
    const target = isPlanned ? chain[i - 1] : cause;
    const time = isPlanned ? run.data.amount[cause] : run.data.time_us[cause];
    return make(
      'li',
      {},
      make(
        'button',
        {
          type: 'button',
          'data-moment': target,
          'aria-current': cause === moment && 'step',
        },
        `${sayCause(run, cause)} `,
        make('small', {}, `at ${sayTime(time)}`),
      ),
    );
  });
  if (!isWhole) items.push(remark('and earlier causes'));
  replaceButtons(byId('causes'), items);
}

/**
 * @param {Run} run
 * @param {number} moment
 */
function showPage(run, moment) {
  const names = [
    ...new Set([...run.changes.keys(), ...(run.changes.size > 0 ? [] : run.page.elements)]),
  ];
  byId('page-panel').hidden = run.isNode || names.length === 0;
  byId('page').replaceChildren(
    ...names.slice(0, ELEMENTS_LISTED).map((name) => {
      const { dom, painted, willShow } = run.element(name, moment);
      const note =
        dom === painted ? [] : [make('small', {}, willShow ? 'not painted yet' : 'never painted')];
      return make(
        'tr',
        { class: run.kind(moment) === 'changed' && run.label(moment) === name && 'changed' },
        make('th', { scope: 'row' }, name),
        make('td', { class: dom !== painted && 'unpainted' }, dom, ...note),
        make('td', { class: painted === '' && 'blank' }, painted),
      );
    }),
  );
  const more = names.length - ELEMENTS_LISTED;
  if (more > 0)
    byId('page').append(make('tr', {}, make('th', { colspan: 3 }, `and ${sayCount(more)} more`)));
  const changed = byId('page').querySelector('.changed');
  if (changed instanceof HTMLElement) scrollWithin(byId('page-box'), changed);
}

const PHASES = ['timers', 'poll', 'check', 'close', 'beforeExit', 'exit'];

/**
 * @param {Run} run
 * @param {number} moment
 */
function showPhases(run, moment) {
  byId('phases').hidden = !run.isNode;
  if (!run.isNode) return;
  const entered = run.phase(run.data.thread[moment], moment);
  const hasExited =
    moment === run.last &&
    ['finished', 'crashed'].includes(run.end()) &&
    !run.isFrom(moment, 'openPort');
  const phase = hasExited ? 'exit' : (PHASES.find((name) => run.isFrom(entered, name)) ?? 'script');
  const callback = run.callbackAt(moment);
  const isDraining = callback !== NONE && hueOf(run.queue(callback)) === 'micro';
  const last = byId('last-phase');
  last.textContent = last.dataset.phase = phase === 'beforeExit' ? phase : 'exit';
  for (const stop of byId('phases').querySelectorAll('[data-phase]'))
    stop.setAttribute('aria-current', stop.getAttribute('data-phase') === phase ? 'step' : 'false');
  byId('draining').setAttribute('aria-current', String(isDraining));
}
