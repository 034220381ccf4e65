// Each way to write and to leave a `for await` loop, with a count of the ticks that it takes.
let ticks = 0;
let isCounting = true;
(function count() { if (isCounting && ++ticks < 5000) queueMicrotask(count); })();
const say = (...words) => console.log(ticks, ...words);

async function* numbers(name) {
  try { yield 1; yield 2; yield 3; } finally { await null; say(name, 'closed'); }
}
const source = (members) => ({
  [Symbol.asyncIterator]: () => ({ next: async () => ({ value: 7, done: false }), ...members }),
});
const attempt = (action) => action().then((v) => say('gave', v), (e) => say('threw', e.message));

async function* passesOn() {
  for await (const n of numbers('inner')) if (n === 2) return 'early'; else yield n
}

async function main() {
  for await (const n of numbers('whole')) say(n)
  say('after whole');
  for await (const n of numbers('break')) { if (/[}"']/.test(`${n}}`)) break; }
  say('after break');
  outer: for await (const a of numbers('outer'))
    for await (const b of numbers('nested')) {
      if (a === 1) continue outer;
      if (b === 2) break outer;
      say(a, b / 2, `for await (${b}`);
    }
  say('after labels');
  let of, rest = {};
  for await (of of numbers('of')) break
  say(of);
  for /* so */ await (rest.x of [1, Promise.resolve(2)]) try { say(rest.x) } finally { say('f') }
  for await (const [k, v] of new Map([[1, 2], [3, 4]])) do { say(k, v) } while (false)
  for await (var last of [5, 6]) switch (last) { case 5: continue; default: say(last) }
  for await (const n of [8, 9]) break;
  say('after a list');
  if (ticks < 0) for await (const n of []) ; else say('else');
  await attempt(async () => { for await (const n of numbers('return')) return n; });
  await attempt(async () => { for await (const n of numbers('throw')) throw new Error('body'); });
  await attempt(async () => { for await (const n of source({})) break; });
  const failing = source({ return: () => Promise.reject(new Error('closing')) });
  await attempt(async () => { for await (const n of failing) break; });
  await attempt(async () => { for await (const n of failing) throw new Error('body first'); });
  const ended = source({ next: () => ({ done: true }), return: () => say('wrongly closed') });
  await attempt(async () => { for await (const n of ended) say(n); });
  await attempt(async () => { for await (const n of (function* () { try { yield 1 } finally { say('sync closed') } })()) break; });
  for await (const n of passesOn()) say('passed', n);
  say('done');
  isCounting = false;
}
main();
