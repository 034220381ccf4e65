// Copies, moves, lists and removes folders, in each form, and works inside one that it made.
import fs from 'node:fs';
import fsp from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';

const start = process.cwd();
const show = (folder) => console.log(folder, fs.readdirSync(folder, { recursive: true }).sort());
async function attempt(work) {
  try {
    console.log(await work());
  } catch (error) {
    console.log(error.code);
  }
}

console.log(fs.mkdirSync('p/q/r', { recursive: true })?.replace(`${start}/`, ''));
for (const file of ['d', 'a', 'a/b/c', 'dangling', 'to-d/e/new/'])
  await attempt(() => typeof fs.mkdirSync(file, { recursive: true }));
fs.cpSync('d/e', 'p/q/copy', { recursive: true, preserveTimestamps: true });
await fsp.cp('p', 'p2', { recursive: true });
fs.cpSync('a', 'deep/er/a');
fs.cpSync('b', 'deep/er/a');
for (const [from, to] of [
  ['p', 'p/q/in'],
  ['p', 'a'],
  ['a', 'p'],
  ['a', 'hard'],
  ['none', 'x'],
])
  // prettier-ignore
  await attempt(() => fs.cpSync(from, to, { recursive: true }));
await attempt(() => fs.cpSync('p', 'p3'));
show('p2');
const entries = fs.readdirSync('p2', { recursive: true, withFileTypes: true });
console.log(entries.map((it) => `${it.parentPath ?? it.path} ${it.name} ${it.isFile()}`).sort());
console.log((await fsp.readdir('p', { recursive: true })).sort());
console.log(fs.readFileSync('deep/er/a', 'utf8'));

fs.renameSync('d/e', 'p/moved');
fs.appendFileSync('p/moved/y', ' and more');
console.log(fs.readFileSync('p/moved/y', 'utf8'), fs.existsSync('d/e/y'));
if (fs.globSync) {
  console.log(fs.globSync('p*/**/y').sort());
  console.log((await Array.fromAsync(fsp.glob('p/*'))).sort());
}
await pipeline(fs.createReadStream('a'), fs.createWriteStream('soft-copy'));
await pipeline(fs.createReadStream('b'), fs.createWriteStream('soft'));
console.log(['a', 'hard', 'soft-copy'].map((file) => fs.readFileSync(file, 'utf8')));

process.chdir('p/moved');
fs.writeFileSync('inner', 'in');
console.log(path.relative(start, process.cwd()), fs.readdirSync('..'), fs.readdirSync('.'));
await attempt(() => process.chdir('inner'));
process.chdir(start);

await fsp.rm('p', { recursive: true });
await attempt(() => fs.rmSync('d'));
fs.rmSync('d', { recursive: true });
fs.mkdirSync('d');
show('d');

const temporary = await fsp.mkdtemp(path.join(os.tmpdir(), 'shadowed-'));
fs.writeFileSync(`${temporary}/.env`, 'FROM_FILE=yes');
process.loadEnvFile?.(`${temporary}/.env`);
console.log(process.env.FROM_FILE, fs.statSync(temporary).mode.toString(8));
fs.rmSync(temporary, { recursive: true });

if (fs.mkdtempDisposableSync) {
  fs.mkdtempDisposableSync('gone-').remove();
  await (await fsp.mkdtempDisposable('gone-')).remove();
}
if (fs.mkstempSync) {
  const [one, two] = [fs.mkstempSync('kept-'), await fsp.mkstemp('kept-')];
  fs.writeSync(one.fd, 'one');
  await two.handle.writeFile('two');
  await two.handle.close();
  console.log([one, two].map((it) => fs.readFileSync(it.path, 'utf8')));
}
console.log(fs.readdirSync('.').filter((name) => name.startsWith('gone-')));
fs.writeFileSync('/dev/null', 'nothing');
