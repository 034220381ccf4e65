// Random scripts of the kind that people set as puzzles, one statement to a line.
'use strict';

/** `random(n)` gives a whole number below n. With `hasHiddenJobs` there are async generators too. */
function generate(random, isNode, hasHiddenJobs) {
  let count = 0;
  const pick = (makers) => makers[random(makers.length)]();
  const log = () => `console.log(${++count});`;
  const block = (depth, isAsync) =>
    `{\n${Array.from({ length: 1 + random(2) }, () => statement(depth - 1, isAsync)).join('\n')}\n`;
  const callback = (depth) =>
    pick([
      () => `() => ${block(depth)}}`,
      () => `() => ${block(depth)}return ${value(depth - 1)};\n}`,
      () => `async () => ${block(depth, true)}}`,
      () => `async () => ${block(depth, true)}return ${value(depth - 1)};\n}`,
    ]);
  const promise = (depth) =>
    depth <= 0
      ? pick([() => 'Promise.resolve()', () => 'gate'])
      : pick([
          () => `${promise(depth - 1)}\n.then(${callback(depth)})`,
          () => `${promise(depth - 1)}\n.finally(${callback(depth)})`,
          () => `Promise.reject(0)\n.then(() => {})\n.catch(${callback(depth)})`,
          () => `(async () => ${block(depth, true)}return ${value(depth - 1)};\n})()`,
          () => `new Promise((resolve) => ${block(depth)}resolve(${value(depth - 1)});\n})`,
          () => `new Promise((resolve) => setTimeout(resolve, ${random(3)}))`,
          () =>
            `Promise.${['all', 'race', 'allSettled', 'any'][random(4)]}([${promise(depth - 1)}, ${value(depth - 1)}])`,
        ]);
  const value = (depth) =>
    pick([
      () => '1',
      () => promise(depth),
      () => promise(0),
      () => `{ then(resolve) {\n${log()}\nresolve();\n} }`,
    ]);
  const loop = (depth) =>
    pick([
      () => `for await (const it of [${value(0)}, 2]) ${block(depth, true)}}`,
      () =>
        `for await (const it of (async function* () ${block(depth, true)}yield 1;\n})()) ${block(depth, true)}}`,
    ]);
  function statement(depth, isAsync) {
    if (depth <= 0) return isAsync && random(3) === 0 ? `await ${value(0)};` : log();
    return pick([
      log,
      () => `${promise(depth)};`,
      () => `${promise(depth)};`,
      () => `queueMicrotask(${callback(depth)});`,
      () => `setTimeout(${callback(depth)}, ${random(3)});`,
      () => `${isNode ? 'process.nextTick' : 'queueMicrotask'}(${callback(depth)});`,
      () => `${isNode ? 'setImmediate' : 'requestAnimationFrame'}(${callback(depth)});`,
      () => `open();`,
      ...(isAsync ? [() => `await ${value(depth)};`, () => `await ${value(depth)};`] : []),
      ...(isAsync && hasHiddenJobs ? [() => loop(depth), () => loop(depth)] : []),
    ]);
  }
  const statements = Array.from({ length: 3 }, () => statement(2 + random(2), false));
  return `let open;\nconst gate = new Promise((resolve) => (open = resolve));\n${statements.join('\n')}\nsetTimeout(open, 2);\n`;
}

module.exports = { generate };
