const crypto = require('node:crypto');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const { text } = require('node:stream/consumers');
const { MessagePort } = require('node:worker_threads');
const zlib = require('node:zlib');
const { called, probe } = require('./probe.js');

const { subtle } = crypto.webcrypto;
const hex = (bytes) => Buffer.from(bytes).toString('hex');
const long = 'abc'.repeat(50000);

probe({
  gzip: async () => String(zlib.gunzipSync((await called(zlib.gzip, 'hello'))[0])),
  'a long inflate': async () => (await called(zlib.inflate, zlib.deflateSync(long)))[0].length,
  'bad data': () => called(zlib.gunzip, Buffer.from('not gzip')),
  'data cut short': () => called(zlib.gunzip, zlib.gzipSync(long).subarray(0, 40)),
  brotli: async () => String(await called(zlib.brotliDecompress, zlib.brotliCompressSync('hi'))),
  'streams of zlib': () =>
    text(Readable.from(['a', 'b']).pipe(zlib.createGzip()).pipe(zlib.createGunzip())),
  'a stream destroyed at work': () => {
    const stream = zlib.createGzip();
    stream.write('a');
    return once(stream.destroy(), 'close');
  },
  pbkdf2: async () => hex((await called(crypto.pbkdf2, 'a', 'b', 10, 4, 'sha1'))[0]),
  'pbkdf2 with no digest': () => called(crypto.pbkdf2, 'a', 'b', 10, 4, 'none'),
  scrypt: async () => hex((await called(crypto.scrypt, 'a', 'b', 4, { N: 16 }))[0]),
  pbkdf2Sync: () => hex(crypto.pbkdf2Sync('a', 'b', 10, 4, 'sha1')),
  'signing with new keys': async () => {
    const [open, secret] = await called(crypto.generateKeyPair, 'ed25519', {});
    const [signature] = await called(crypto.sign, null, Buffer.from('a'), secret);
    return called(crypto.verify, null, Buffer.from('a'), open, signature);
  },
  digest: async () => hex(await subtle.digest('SHA-1', Buffer.from('a'))),
  'a failed decryption': async () => {
    const key = await subtle.generateKey({ name: 'AES-GCM', length: 128 }, false, ['decrypt']);
    return subtle.decrypt({ name: 'AES-GCM', iv: Buffer.alloc(12) }, key, Buffer.alloc(20));
  },
  randomUUID: () => /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID()), // prettier-ignore
  'two of them': () => crypto.randomUUID() === crypto.webcrypto.randomUUID(),
  randomBytes: async () => (await called(crypto.randomBytes, 5))[0].length,
  'too few randomBytes': () => crypto.randomBytes(-1),
  'a part filled': () => hex(crypto.randomFillSync(Buffer.alloc(4), 1, 2)).replace(/^00....00$/, 'yes'), // prettier-ignore
  randomInt: () => [crypto.randomInt(1), crypto.randomInt(7, 8)],
  'randomInt with a callback': () => called(crypto.randomInt, 3, 4),
  'random floats': () => crypto.webcrypto.getRandomValues(new Float32Array(1)),
  'a blob': () => new Blob(['a', 'b']).text(),
  'a response of blobs': () => new Response(new Blob(['a', new Blob(['b'])])).text(),
  'an observer': () =>
    new Promise((resolve) => {
      new PerformanceObserver((list) => resolve(list.getEntries().length)).observe({
        type: 'mark',
      });
      performance.mark('a');
      setTimeout(() => {}, 50);
    }),
  'a port is a MessagePort': () => new MessageChannel().port1 instanceof MessagePort,
});
