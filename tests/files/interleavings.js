// An oracle for the thread pool that shares nothing with evsim. It makes the system calls of a few
// operations on real files, in every order, and lists what the script would print.
'use strict';
const fs = require('node:fs');
const path = require('node:path');

const NAMES = ['a', 'b'];
const START = 'old';

/** Each yields before a system call that another operation could tell. */
const operations = {
  *writeFile(file, text, flag = 'w') {
    yield;
    const descriptor = fs.openSync(file, flag);
    yield;
    fs.writeSync(descriptor, text);
    fs.closeSync(descriptor);
  },
  appendFile: (file, text) => operations.writeFile(file, text, 'a'),
  *readFile(file) {
    yield;
    const descriptor = fs.openSync(file);
    yield;
    const { size } = fs.fstatSync(descriptor);
    const buffer = Buffer.alloc(size || 100);
    let [length, got] = [0, 1];
    while (got > 0 && length < buffer.length) {
      yield;
      length += got = fs.readSync(descriptor, buffer, length, buffer.length - length);
    }
    fs.closeSync(descriptor);
    return buffer.toString('utf8', 0, length);
  },
  *stat(file) {
    yield;
    return fs.statSync(file).size;
  },
  *rename(from, to) {
    yield;
    fs.renameSync(from, to);
  },
  *rm(file) {
    yield;
    fs.lstatSync(file);
    yield;
    if (!fs.existsSync(file)) return;
    yield;
    fs.rmSync(file, { force: true });
  },
};

/** Three operations, each as its name, its arguments and whether it is synchronous. */
function randomProgram(seed) {
  let state = seed * 7919;
  const pick = (list) => list[(state = (state * 48271) % 2147483647) % list.length];
  return ['1', '22', '3333'].map((text, index) => {
    const name = pick([...Object.keys(operations), 'writeFile', 'rename']);
    const [file, other] = pick([NAMES, NAMES, [...NAMES].reverse()]);
    const more = { writeFile: [text, pick(['w', 'w', 'wx'])], appendFile: [text], rename: [other] };
    return { name, values: [file, ...(more[name] ?? [])], isSync: index > 0 && pick([0, 0, 1]) };
  });
}

function scriptOf(program) {
  const lines = program.map(({ name, values, isSync }, index) => {
    const list = values.map((it, i) => (i < 2 ? `'${it}'` : `{ flag: '${it}' }`)).join(', ');
    return isSync
      ? `try { tell(${index})(null, fs.${name}Sync(${list})) } catch (error) { tell(${index})(error) }`
      : `fs.${name}(${list}, tell(${index}));`;
  });
  return `const fs = require('node:fs'), told = [0, 0, 0];
const tell = (i) => (error, value) => { told[i] = String(error?.code ?? value?.size ?? value) };
const read = (name) => fs.existsSync(name) && fs.readFileSync(name, 'latin1');
process.on('exit', () => console.log(JSON.stringify([...told, read('a'), read('b')])));
fs.writeFileSync('a', '${START}');
${lines.join('\n')}`;
}

/** Follows `picks` as far as they go and then takes the first way. Gives each step's number of ways. */
function play(program, folder, isOneTrip, picks) {
  const real = (name) => (NAMES.includes(name) ? path.join(folder, name) : name);
  fs.writeFileSync(real('a'), START);
  fs.rmSync(real('b'), { force: true });
  const runs = program.map(({ name, values, isSync }) => {
    const steps = operations[name](...values.map(real));
    steps.next();
    return { steps, isSync, goesOnAlone: isSync || (isOneTrip && name !== 'rm'), calls: 0 };
  });
  const ways = [];
  for (;;) {
    // The script is at its first unfinished synchronous call, and no trip ends until it is through.
    const scriptAt = runs.findIndex((run) => run.isSync && run.told === undefined);
    const ready = runs.filter(({ told, goesOnAlone, calls }, index) =>
      told === undefined && (scriptAt < 0 || (index <= scriptAt && (goesOnAlone || calls === 0)))); // prettier-ignore
    if (ready.length === 0) break;
    const run = ready[picks[ways.push(ready.length) - 1] ?? 0];
    run.calls++;
    try {
      const { done, value } = run.steps.next();
      if (done) run.told = String(value);
    } catch (error) {
      run.told = error.code;
    }
  }
  const left = NAMES.map(real).map((it) => fs.existsSync(it) && fs.readFileSync(it, 'latin1'));
  return { ways, line: JSON.stringify([...runs.map((run) => run.told), ...left]) };
}

function interleavings(program, folder, isOneTrip) {
  const lines = new Set();
  for (let picks = []; ;) {
    const { ways, line } = play(program, folder, isOneTrip, picks);
    lines.add(line);
    const last = ways.findLastIndex((count, step) => (picks[step] ?? 0) + 1 < count);
    if (last < 0) return [...lines].sort();
    picks = Array.from({ length: last + 1 }, (_, step) => (picks[step] ?? 0) + (step === last));
  }
}

module.exports = { interleavings, randomProgram, scriptOf };
