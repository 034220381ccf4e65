/* global probe, seeded */
const path = require('node:path');
const url = require('node:url');

const pick = seeded(2);
const anyPath = () =>
  Array.from({ length: pick([0, 1, 2, 3, 4, 5, 6]) }, () =>
    pick(['/', '/', '.', '..', 'a', 'b.c', '.d']),
  ).join('');
const many = (action) =>
  Array.from({ length: 40 }, () => [anyPath(), anyPath()]).map((pair) => [pair, action(...pair)]);

for (let round = 0; round < 8; round++) {
  for (const name of ['dirname', 'extname', 'isAbsolute', 'normalize', 'parse'])
    probe((n) => many((a) => path[n](a)), name);
  probe(() => many((a, b) => [path.basename(a), path.basename(a, b), path.basename(a, '.c')]));
  probe(() =>
    many((a, b) => [path.join(a, b), path.resolve('/x/y', a, b), path.relative(`/${a}`, `/${b}`)]),
  );
  probe(() =>
    many((a, b) => [
      path.format(path.parse(a)),
      path.format({ dir: a, name: 'n', ext: b }),
      path.format({ root: a, base: b }),
    ]),
  );
}
probe(() => [
  path.sep,
  path.delimiter,
  path.posix === path,
  require('node:path/posix') === path,
  path.join(),
  path.resolve() === process.cwd(),
]);
for (const name of ['basename', 'dirname', 'join', 'resolve', 'relative', 'format', 'parse'])
  probe((n) => path[n](1), name);
probe(() => path.basename('a', 1));

for (const text of [
  'file:///a/b.js',
  'file:///a%20b/../c',
  'file:///a%2Fb',
  'file://h/a',
  'file://localhost/a',
  'http://a.test/',
  'a',
  1,
])
  probe((t) => url.fileURLToPath(t), text);
for (const text of ['/a/b', '/a b/', '/a#b?c%d', '/é\n\\', '/[a]~^|'])
  probe((t) => [url.pathToFileURL(t).href, url.fileURLToPath(url.pathToFileURL(t))], text);
probe(() => [url.URL === URL, url.URLSearchParams === URLSearchParams]);
