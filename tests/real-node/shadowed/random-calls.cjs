// Makes seeded calls on a few paths that keep running into each other, and prints all that it sees.
const fs = require('node:fs');

let state = Number(process.env.SEED ?? 1);
const below = (count) => (state = (state * 48271) % 2147483647) % count;
const pick = (list) => list[below(list.length)];
const odd = Buffer.from('d/\xff\xfe', 'latin1');
// prettier-ignore
const places = [
  'a', 'b', 'hard', 'soft', 'dangling', 'loop', 'd', 'd/', 'd/x', 'd/e', 'd/e/y', 'to-d', 'to-d/x',
  'n', 'n/', 'n/m', 'n/m/k', 'n/x', 'd/../a', 'a/', 'a/z', 'd/e/.', odd,
];
const place = () => pick(places);
const open = [];
const fd = () => (open.length > 0 ? pick(open) : 9999);
const text = () => 'abcdefgh'.slice(below(8));
const summary = (s) => s && [s.mode.toString(8), s.isDirectory() ? '' : `${s.size} ${s.nlink}`];
const here = (name) => name && String(name).replace(process.cwd(), '.');

function listing(folder) {
  const names = [];
  const handle = fs.opendirSync(folder);
  for (let entry; (entry = handle.readSync());) names.push(`${entry.name} ${entry.isFile()}`);
  handle.closeSync();
  return names.sort();
}

function read(fd) {
  const room = Buffer.alloc(3);
  return String(room.subarray(0, fs.readSync(fd, room)));
}

const calls = {
  access: [place, () => below(8)],
  appendFile: [place, text],
  chmod: [place, () => pick([0o755, 0o700, 0o555, 0o744])],
  close: [() => open.splice(below(open.length + 1), 1)[0] ?? 9999],
  copyFile: [() => pick(['a', 'b', 'soft', 'd/x', 'n']), place, () => below(2)],
  exists: [place],
  fchmod: [fd, () => 0o750],
  fstat: [fd],
  ftruncate: [fd, () => below(5)],
  link: [place, place],
  lstat: [place, () => ({ throwIfNoEntry: below(2) === 0 })],
  mkdir: [place],
  open: [place, () => pick(['r', 'r', 'r+', 'w', 'wx', 'a+'])],
  opendir: [place],
  read: [fd],
  readFile: [place, () => ({ encoding: pick(['utf8', 'latin1']), flag: pick(['r', 'r', 'a+']) })],
  readdir: [place, () => 'latin1'],
  readlink: [place],
  realpath: [place],
  rename: [place, place],
  rm: [() => pick(['a', 'd', 'n', 'd/e', 'to-d', 'soft']), () => ({ recursive: true })],
  rmdir: [place],
  stat: [place, () => ({ throwIfNoEntry: below(2) === 0 })],
  symlink: [() => pick(['a', 'd', 'n', 'x', 'd/e/']), place],
  truncate: [place, () => below(5)],
  unlink: [place],
  write: [fd, text],
  writeFile: [place, text],
};
const special = {
  open: (...values) => void open.push(fs.openSync(...values)),
  opendir: listing,
  read,
  realpath: (file) => here(fs.realpathSync.native(file)),
};
const names = [...Object.keys(calls), 'mkdir', 'mkdir', 'read', 'rename'];

for (let left = Number(process.env.CALLS ?? 1500); left > 0; left--) {
  const name = pick(names);
  const values = calls[name].map((make) => make());
  let result;
  try {
    result = (special[name] ?? fs[`${name}Sync`])(...values);
    if (name.endsWith('stat')) result = summary(result);
  } catch (error) {
    // How these two word a failure differs from one Node to the next.
    result = { rm: 'fails', opendir: error.code }[name] ?? [error.message, { ...error }];
  }
  const shown = values.slice(calls[name][0] === fd || name === 'close' ? 1 : 0);
  console.log(name, JSON.stringify(shown.map(String)), JSON.stringify(result));
}
