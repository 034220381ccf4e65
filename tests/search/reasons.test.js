// The reasons that `why` gives: for each lesson, for each rule, and over seeded random scenarios.
// REASON_SCENARIOS says how many of those, and REASON_SEED where to start.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { evsim, fileWith, printed, root, scenariosIn } = require('../harness/evsim.js');

const rules = [
  ...fs
    .readFileSync(path.join(root, 'src/sim/rules.h'), 'utf8')
    .matchAll(/^ +X\((\w+), +([^,]+), "(.+)"\)/gm),
].map(([, name, flags, sentence]) => ({ name, isFree: flags.includes('IS_FREE'), sentence }));

// What is said with no rule of the host's.
const remarks = {
  'One callback prints both': 'ONE_CALLBACK',
  'The callback that prints the first goes on': 'CAUSES',
  'Running code is never interrupted': 'RUNS_TO_END',
  'The first stays ahead even when': 'PUT_OFF',
  'No one rule decides it': 'NO_ONE_RULE',
  'When another task goes ahead': 'NOT_BOTH',
};

function nameOf(line) {
  const remark = Object.keys(remarks).find((start) => line.startsWith(start));
  return remarks[remark] ?? rules.find(({ sentence }) => sentence === line)?.name ?? line;
}

function why(file, first, second, options = []) {
  const { stdout, stderr, status } = evsim(['why', ...options, file, first, second]);
  const [, text] = /\nWhy in that order:\n(.*?)\n(?:\n| {2}A tick is)/s.exec(stdout) ?? [];
  assert.ok(text, `exit ${status}\n${stdout}${stderr}`);
  return {
    reasons: text.split('\n').map((line) => nameOf(line.trim())),
    verdict: /^Verdict: (guaranteed|a race|true)/m.exec(stdout)?.[1],
    stdout,
  };
}

const linesOf = (file, options = []) => [
  ...new Set(evsim(['run', ...options, file]).stdout.match(/.+/g)),
];

// For each lesson that prints two lines or more, why each comes before the next.
const lessons = {
  '1-order/1-script-promise-timer': ['RUNS_TO_END', 'MICROTASKS_BEFORE_TASK'],
  '1-order/2-microtasks-share-one-queue': ['RUNS_TO_END', ...Array(3).fill('MICROTASK_ORDER')],
  '1-order/3-one-task-then-every-microtask': [
    'RUNS_TO_END',
    'RUNS_TO_END',
    'OLDER_TIMER MICROTASKS_BEFORE_TASK',
  ],
  '2-await/1-await-frees-the-thread': ['ONE_CALLBACK', 'CAUSES', 'NOT_ARRIVED'],
  '2-await/2-awaits-in-a-loop-add-up': ['CAUSES', 'CAUSES', 'ONE_CALLBACK'],
  '2-await/4-a-failure-skips-the-rest': ['CAUSES', 'ONE_CALLBACK'],
  '3-node/1-next-tick-before-promises': [
    'TICKS_FIRST',
    'NODE_MICROTASK_ORDER',
    'MICROTASKS_FINISH',
  ],
  '3-node/2-timeout-races-immediate': ['LEAST_DELAY TIMERS_PHASE_FIRST'],
  '3-node/3-immediate-first-inside-io': ['IMMEDIATE_AFTER_IO'],
  '4-events/1-user-click-drains-between-listeners': [
    'RUNS_TO_END',
    'LISTENER_ORDER MICROTASKS_AFTER_LISTENER',
  ],
  '4-events/2-scripted-click-drains-afterwards': [
    'LISTENER_ORDER',
    'DISPATCH_AT_ONCE',
    'RUNS_TO_END',
  ],
  '4-events/3-mutation-observer-is-a-microtask': ['MICROTASK_ORDER', 'MICROTASKS_BEFORE_TASK'],
  '5-frames/1-task-microtasks-frame': ['MICROTASKS_BEFORE_TASK', 'FRAME_NOT_DUE'],
  '6-frozen-pages/1-long-task-holds-everything': ['ANY_FRAME', 'ANY_FRAME WHOLE_FRAME'],
  '6-frozen-pages/2-long-task-includes-microtasks': ['MICROTASKS_BEFORE_FRAME'],
  '8-staying-responsive/1-chunks-with-timers': ['PUT_OFF OVERDUE'],
  '8-staying-responsive/2-chunks-with-scheduler-yield': ['ANY_SOURCE MICROTASKS_BEFORE_TASK'],
  '8-staying-responsive/3-yield-keeps-its-place': [
    'YIELD_FIRST MICROTASKS_BEFORE_TASK',
    'ANY_SOURCE',
    'OLDER_TIMER',
  ],
  '8-staying-responsive/5-worker-keeps-main-thread-free': ['OTHER_THREAD'],
};

test('each lesson is given its own reasons', () => {
  const given = {};
  for (const file of scenariosIn('examples')) {
    const name = path.relative(path.join(root, 'examples'), file).replace(/\.evl$/, '');
    const lines = /^[1-8]-/.test(name) ? linesOf(file) : [];
    if (lines.length > 1)
      given[name] = lines.slice(1).map((line, i) => why(file, lines[i], line).reasons.join(' '));
  }
  assert.deepEqual(given, lessons);
});

// A host, why "a" comes before "b", and the program.
const cases = `
node    | LEAST_DELAY SAME_DELAY | setTimeout(1) { A }; setTimeout(0) { B }
node    | LONGEST_DELAY DEADLINE_ORDER | setTimeout(50) { B }; setTimeout(Infinity) { A }
node    | WHOLE_LIST | setTimeout(10) {}; work 8; setTimeout(10) { A }; setTimeout(5) { B }; work 30
node    | OLDER_LIST | setTimeout(10) { A }; work 5; setTimeout(5) { B }
node    | TICK_ORDER | nextTick { A }; nextTick { B }
node    | TICKS_BEFORE_TASK | setImmediate { B }; nextTick { A }
node    | IMMEDIATE_ORDER | setImmediate { A }; setImmediate { B }
node    | NOT_DUE | setTimeout(50) { B }; setImmediate { A }
node    | CHECK_BEFORE_TIMERS | setTimeout(5) { setTimeout(0) { B }; setImmediate { A } }
node    | CHECK_BEFORE_CLOSE | onClose { B }; setImmediate { A }
node    | CLOSE_ORDER | onClose { B }; onClose { A }
node    | ARRIVAL_ORDER | io(9) { B }; io(5) { A }; work 20
node    | ARRIVAL_TIE | io(5) { A }; io(5) { B }
node    | POLL_BEFORE_CHECK | setImmediate { B }; io(0) { A }
node    | PHASE_ORDER | io(5) { io(0) { B }; setImmediate { A } }
node    | MESSAGE_ORDER | postMessage { A }; postMessage { B }
browser | ANY_RESPONSE MICROTASKS_BEFORE_TASK | fetch(5).then { A }; fetch(9).then { B }; work 20
browser | CAUSES | async { await fetch(5); A; await fetch(5); B }
browser | NO_ONE_RULE | let n = 0; function f() { n += 1; if (n == 1) { A } else { B } }; fetch(5).then(f); fetch(5).then(f)
browser | NOT_BOTH | let n = 0; postMessage { n = 1; A }; setTimeout(0) { if (n == 1) { B } }
browser | PUT_OFF OLDER_TIMER | setTimeout(0) { A }; postMessage { setTimeout(0) { B } }
browser | ANY_SOURCE OLDER_TIMER | postMessage { setTimeout(5) { A } }; setTimeout(0) { setTimeout(5) { B } }
browser | OLDER_TIMER ANY_TIMER | setTimeout(5) { work 20; setTimeout(0) { A } }; setTimeout(10) { B }
browser | ANIMATION_ORDER | requestAnimationFrame { A }; requestAnimationFrame { B }
browser | ANIMATION_ORDER MICROTASKS_AFTER_ANIMATION | requestAnimationFrame { queueMicrotask { A } }; requestAnimationFrame { B }
browser | NEXT_FRAME | requestAnimationFrame { requestAnimationFrame { B } }; requestAnimationFrame { A }
browser | IDLE_WAITS | requestIdleCallback { B }; setTimeout(0) { A }
browser | PRIORITY | scheduler.postTask("background") { B }; scheduler.postTask { A }
browser | MICROTASKS_AWAIT_CALLER | element e; e.addEventListener("click") { A }; queueMicrotask { B }; e.click()
browser | EVENT_PATH | element p; element e in p; p.addEventListener("click") { B }; e.addEventListener("click") { A }; at 5ms click e
browser | OBSERVER_ORDER | element e; MutationObserver(e) { A }; MutationObserver(e) { B }; e.textContent = "x"
`;

for (const row of cases.trim().split('\n')) {
  const [host, reasons, program] = row.split(/ +\| /);
  test(`${reasons}: ${program}`, () => {
    const text = program.replace(/\bA\b/, 'log "a"').replace(/\bB\b/, 'log "b"');
    const file = fileWith('case.evl', `host ${host}\n${text}\n`);
    assert.equal(printed(['run', file]), 'a\nb\n');
    assert.equal(why(file, 'a', 'b').reasons.join(' '), reasons);
  });
}

// In a form, @ is a block and $ is a number of milliseconds.
const anywhere = [
  'setTimeout(0) @',
  'setTimeout($) @',
  'fetch($).then @',
  'postMessage @',
  'queueMicrotask @',
  'sleep($).then @',
  'work $',
];
const forms = {
  node: [...anywhere, 'setImmediate @', 'nextTick @', 'io($) @', 'onClose @'],
  browser: [
    ...anywhere,
    'requestAnimationFrame @',
    'requestIdleCallback @',
    'scheduler.postTask @',
    'scheduler.postTask("user-blocking") @',
    'scheduler.yield().then @',
    'box.addEventListener("click", "once") @',
    'box.click()',
  ],
};

function randomScenario(seed) {
  let state = Math.imul(seed, 2654435761);
  const roll = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  const pick = (list) => list[roll(list.length)];
  const host = pick(['node', 'browser', 'browser']);
  let lines = 0;
  const statements = (count, depth) =>
    Array.from({ length: count }, () =>
      pick(forms[host])
        .replace('$', () => pick([0, 1, 5, 5, 20, 120]))
        .replace('@', () => `{ log "${++lines}"; ${statements(roll(3 - depth), depth + 1)} }`),
    ).join('; ');
  const page = host === 'browser' ? `element box\nat ${pick([0, 5, 50])}ms click box\n` : '';
  return { text: `host ${host}\n${page}${statements(2 + roll(2), 1)}\n`, roll };
}

test('a reason that leaves the order free stands only beside a race', () => {
  const isFree = (name) => rules.some((rule) => rule.name === name && rule.isFree);
  const first = Number(process.env.REASON_SEED ?? 1);
  const count = Number(process.env.REASON_SCENARIOS ?? 150);
  const seen = { guaranteed: 0, free: 0, putOff: 0 };
  for (let seed = first; seed < first + count; seed++) {
    const { text, roll } = randomScenario(seed);
    const file = fileWith('random.evl', text);
    const lines = linesOf(file);
    for (let asked = 0; asked < 2 && lines.length > 1; asked++) {
      const pair = [0, 1].map(() => lines.splice(roll(lines.length), 1)[0]);
      const { reasons, verdict, stdout } = why(file, ...pair);
      const story = `seed ${seed}\n${text}\n${stdout}`;
      for (const name of reasons) assert.match(name, /^[A-Z_]+$/, story);
      if (reasons.some(isFree)) assert.equal(verdict, 'a race', story);
      seen.guaranteed += verdict === 'guaranteed';
      seen.free += reasons.some(isFree);
      seen.putOff += reasons.includes('PUT_OFF');
    }
  }
  for (const [kind, times] of Object.entries(seen)) assert.ok(times > 0, `no ${kind} among them`);
});

test('the rules that leave an order free are those that say so', () => {
  assert.deepEqual(
    rules.filter(({ isFree }) => isFree),
    rules.filter(({ sentence }) => /may take|either/.test(sentence)),
  );
});
