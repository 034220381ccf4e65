// On a terminal, `run` says when a timing that real hosts often have would print another order.
'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { notesRace, runOnTerminal } = require('../../tools/conform/evsim');
const { evsim, fileWith, needsCommand, printed } = require('../harness/evsim');

const needsTerminal = needsCommand('script');
const RACE = 'host node\nsetTimeout(0) { log "timeout" }\nsetImmediate { log "immediate" }';

/** The note's reason and its hint, if there is a note. */
async function noteOn(text, ...options) {
  const shown = await runOnTerminal(fileWith('a.evl', text), options);
  assert.ok(shown.startsWith(printed(['run', ...options, '-'], text)), shown);
  return /this order is a close race: (.*)\n.*`evsim (.*)`/.exec(shown)?.slice(1);
}

const CLOSE = [
  [RACE, 'if the script takes no time, line 1 of the output is "immediate"', 'explore'],
  [
    'host node\nsetTimeout(4) { log "timeout" }\nsetImmediate { log "immediate" }',
    'if the thread loses 3 ms, line 1 of the output is "timeout"',
    'explore --jitter 4',
  ],
  [
    'host node\nsetTimeout(9) { log "timeout", now() }\nsetImmediate { log "immediate", now() }',
    'if the thread loses 8 ms, line 1 of the output is "timeout 9"',
    'explore --jitter 9',
  ],
  [
    'host node\nsetTimeout(3) { exit(0) }\nlog "script"\nsetImmediate { log "immediate" }',
    'if the thread loses 2 ms, line 2 of the output is missing',
    'explore --jitter 3',
  ],
  [
    'host node\nsetTimeout(12) { log "timeout" }\nlog "script"\nsetImmediate { log "immediate" }',
    'if the first line takes 15 ms to print, line 2 of the output is "timeout"',
    'explore --jitter 15',
  ],
  [
    'setTimeout(5) { log "timeout" }\nrequestAnimationFrame { log "frame" }',
    'if the first frame comes at once, line 1 of the output is "frame"',
    'explore',
  ],
  [
    'host node\nWorker { parent => log "worker" }\nsetTimeout(50) { log "timeout" }',
    'if a worker starts later, line 1 of the output is "timeout"',
    'explore',
  ],
];

for (const [text, reason, command] of CLOSE) {
  test(reason, needsTerminal, async () => {
    assert.deepEqual(await noteOn(text), [reason, command]);
    const { outcomes } = JSON.parse(printed([...command.split(' '), '--format=json', '-'], text));
    const [, line, stray] = /line (\d+) of the output is (?:"(.*)")?/.exec(reason);
    assert.ok(outcomes.some(({ output }) => output[line - 1] === stray));
  });
}

test('there is no note of a safe order, or of a time that varies', needsTerminal, async () => {
  const text = 'host node\nsetTimeout(30) { log "b", now() }\nsetImmediate { log "a", now() }';
  assert.equal(await noteOn(text), undefined);
});

test('there is none with no jitter, or with a schedule', needsTerminal, async () => {
  assert.equal(await noteOn(RACE, '--jitter', '0'), undefined);
  const { outcomes } = JSON.parse(printed(['explore', '--format=json', '-'], RACE));
  assert.equal(await noteOn(RACE, '--schedule', outcomes[0].schedule), undefined);
});

test('./dev conform sees the note', needsTerminal, async () => {
  assert.deepEqual(
    [await notesRace(RACE, 'node'), await notesRace('log 1', 'node')],
    [true, false],
  );
});

test('there is none off a terminal', () => {
  const { stdout, stderr } = evsim(['run', '-'], RACE);
  assert.deepEqual([stdout, stderr], ['timeout\nimmediate\n', '']);
});
