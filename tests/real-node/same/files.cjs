const fs = require('node:fs');
const files = require('node:fs/promises');
const { text } = require('node:stream/consumers');
const { pipeline } = require('node:stream/promises');
const { called, probe } = require('./probe.js');

const large = Buffer.alloc(1300000, 'abcdefg');

probe({
  'a write': () => called(fs.writeFile, 'a', 'one'),
  'data that is a number': () => called(fs.writeFile, 'a', 5),
  'the same, promised': () => files.writeFile('a', 5),
  'and the file is whole': () => files.readFile('a', 'utf8'),
  'a path that is an object': () => called(fs.stat, {}),
  'a path with a NUL': () => called(fs.readFile, 'a\0'),
  'no path': () => files.unlink(),
  'a bad encoding': () => called(fs.readFile, 'a', 'utf99'),
  'a bad flag': () => called(fs.open, 'a', 'zz'),
  'a bad mode': () => called(fs.chmod, 'a', 'rw'),
  'a bad descriptor': () => called(fs.fstat, 1000000),
  'a read past its buffer': () => called(fs.read, 0, Buffer.alloc(1), 0, 5, 0),
  'no callback': () => fs.stat('a'),
  'an aborted read': () => called(fs.readFile, 'a', { signal: AbortSignal.abort() }),
  'a missing file': () => called(fs.readFile, 'none'),
  'a folder read as a file': () => files.readFile('.'),
  'an exclusive write': () => files.writeFile('a', '', { flag: 'wx' }),
  'a large file': async () => {
    await files.writeFile('large', large);
    return large.equals(await files.readFile('large'));
  },
  streams: async () => {
    await pipeline(fs.createReadStream('a'), fs.createWriteStream('b'));
    return text(fs.createReadStream('b', { start: 1 }));
  },
  'a stream of a missing file': () => text(fs.createReadStream('none')),
  'a handle': async () => {
    const handle = await files.open('c', 'w+');
    await handle.write('hello');
    const { bytesRead } = await handle.read(Buffer.alloc(9), 0, 9, 1);
    await handle.close();
    return [bytesRead, await handle.stat().catch((error) => error.code)];
  },
  'a handle closed while it writes': async () => {
    const handle = await files.open('c', 'w');
    const written = handle.writeFile('first');
    await handle.close();
    return [await written, await text(fs.createReadStream('', { fd: await files.open('c') }))];
  },
  'lines of a handle': async () => {
    const lines = [];
    for await (const line of (await files.open('a')).readLines()) lines.push(line);
    return lines;
  },
  'a tree': async () => {
    await files.mkdir('d/e', { recursive: true });
    await files.copyFile('a', 'd/e/f');
    await files.cp('d', 'g', { recursive: true });
    await files.rm('d', { recursive: true });
    return [fs.existsSync('d'), await files.readdir('g/e')];
  },
  'a folder removed as a file': () => files.rm('g'),
  'an open folder': async () => {
    const names = [];
    for await (const entry of await files.opendir('.')) names.push(entry.name);
    return names.sort().join();
  },
  glob: async () => !files.glob || Array.fromAsync(files.glob('g/*/*')),
  'a write to standard output': () => called(fs.write, 1, 'written\n'),
  'several pieces': () => fs.writevSync(1, [Buffer.from('a'), Buffer.from('\n')]),
});
