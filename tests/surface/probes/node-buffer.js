/* global loose, probe, seeded */
const buffer = require('node:buffer');
probe(() => [buffer.Buffer === Buffer, buffer.atob('YQ=='), buffer.btoa('a'), Buffer.name]);

const pick = seeded(1);
const encodings = [
  'utf8',
  'UTF-8',
  'hex',
  'base64',
  'latin1',
  'binary',
  'ascii',
  'ucs2',
  'utf16le',
];
const texts = [
  'a',
  'l',
  'hello',
  'héllo',
  '€😀',
  '\ud800',
  '6c6',
  '6c6c',
  'zz',
  'aGk=',
  'aGk',
  'a-_b',
  'aG k\n',
  '6g',
];
const textsIn = (encoding) =>
  ({ hex: ['', '6c', '6C6cfF00'], base64: ['a', 'hello', 'aGk=', 'aGk', 'a-_b', '/+8=', 'YQ=='] })[
    encoding
  ] ?? texts;
for (const text of ['6g', '6c6', 'é', 'aG k\n', 'YQ==YQ=='])
  for (const encoding of ['hex', 'base64']) loose((t, e) => Buffer.from(t, e), text, encoding);
const indexes = [0, 1, 2, 3, 5, 8, 9, 12, 20];
const sample = () => Buffer.from([104, 101, 108, 108, 111, 195, 169, 255, 0, 226, 130, 172]);

for (const encoding of encodings) {
  const texts = textsIn(encoding);
  probe((e) => texts.map((text) => Buffer.from(text, e)), encoding);
  probe((e) => texts.map((text) => Buffer.byteLength(text, e)), encoding);
  probe(
    (e) => indexes.map((start) => indexes.map((end) => sample().toString(e, start, end))),
    encoding,
  );
  probe(
    (e) =>
      texts.map((text) =>
        [0, 9, 11, 12].map((at) => {
          const b = sample();
          return [b.write(text, at, e), b];
        }),
      ),
    encoding,
  );
}
probe(() =>
  Array.from({ length: 400 }, () =>
    Buffer.from(
      Array.from({ length: 5 }, () =>
        pick([65, 0x80, 0x90, 0xa0, 0xbf, 0xc0, 0xc3, 0xe0, 0xe2, 0xed, 0xf0, 0xf4, 0xff]),
      ),
    ),
  ).map((b) => [b, b.toString()]),
);
probe(() => [...encodings, 'base64url', 'x', '', null].map((it) => Buffer.isEncoding(it)));
probe(() => [sample(), new Uint8Array(1), {}, null].map((it) => Buffer.isBuffer(it)));
probe(() => [
  Buffer.alloc(3),
  Buffer.alloc(3, 'ab'),
  Buffer.alloc(3, 257),
  Buffer.alloc(3, 'YQ', 'base64'),
  Buffer.alloc(5, sample()),
]);
probe(() => [Buffer.allocUnsafe(3).length, Buffer.allocUnsafeSlow(2).length]);
probe(() => [
  Buffer.from([1, 256, -1, '2']),
  Buffer.from(sample().toJSON()),
  Buffer.from(new Uint8Array([1, 2, 3]).buffer, 1, 1),
]);
probe(() =>
  [undefined, 0, 3, 30].map((size) => Buffer.concat([sample(), new Uint8Array([1])], size)),
);
probe(() => [
  Buffer.concat([]),
  JSON.stringify(sample()),
  `${sample()}`,
  Buffer.alloc(2).subarray(1).offset,
  sample().subarray(2).parent instanceof ArrayBuffer,
]);
probe(() =>
  texts.map((text) => [
    Buffer.compare(Buffer.from(text), sample()),
    sample().compare(Buffer.from(text)),
    sample().equals(Buffer.from(text)),
  ]),
);
probe(() => {
  const whole = sample();
  whole.slice(0, 1)[0] = 1;
  whole.subarray(1)[0] = 2;
  return whole;
});
probe(() => [
  sample().map((it) => it + 1),
  sample().filter((it) => it > 200),
  sample().reverse(),
  sample() instanceof Uint8Array,
]);
probe(() => [sample().swap16(), sample().swap32(), sample().subarray(4).swap64()]);
probe(() => require('node:util').inspect([sample(), Buffer.alloc(51), Buffer.alloc(0)]));
for (const name of ['slice', 'subarray'])
  probe(
    (n) =>
      [...indexes, -1, -20, 1.5, undefined].map((a) =>
        [3, -2, NaN, undefined].map((b) => sample()[n](a, b)),
      ),
    name,
  );
for (const name of ['indexOf', 'lastIndexOf', 'includes'])
  probe(
    (n) =>
      [...texts.filter((it) => it.isWellFormed()), 108, 364, -148, 1.5, Buffer.from('ll')].map(
        (it) => [undefined, 0, 3, 30, -3, -30].map((at) => sample()[n](it, at)),
      ),
    name,
  );
probe(() =>
  indexes.slice(0, 8).map((a) =>
    [0, 2, 11].map((b) => {
      const to = Buffer.alloc(12);
      return [sample().copy(to, a, b, 9), to];
    }),
  ),
);
probe(() =>
  [1, 300, -1, 'ab', 'é', sample()].map((it) => [
    sample().fill(it),
    sample().fill(it, 2),
    sample().fill(it, 2, 5),
  ]),
);

const names = [];
for (const order of ['BE', 'LE'])
  for (const kind of 'Int16 Int32 UInt16 UInt32 Uint16 Uint32 Float Double BigInt64 BigUInt64 BigUint64 Int UInt Uint'.split(
    ' ',
  ))
    names.push(kind + order);
for (const name of [...names, 'Int8', 'UInt8', 'Uint8']) {
  const size = /nt[BL]E/.test(name) ? [3] : [];
  const values = /Big/.test(name)
    ? [0n, 2n ** 62n]
    : /Float|Double/.test(name)
      ? [0.1, -0, 1e40, -Infinity]
      : [0, 100, 1.5, /^Int/.test(name) ? -100 : 200];
  probe((n) => [0, 1, 4].map((at) => sample()[n](at, ...size)), `read${name}`);
  probe(
    (n) =>
      values.map((value) => {
        const b = sample();
        return [b[n](value, 1, ...size), b];
      }),
    `write${name}`,
  );
}

// Odd arguments give what Node gives, or are refused.
const odd = [
  undefined,
  null,
  -1,
  1.5,
  NaN,
  0,
  2,
  13,
  '',
  'a',
  'hex',
  'base64url',
  {},
  [1],
  Buffer.alloc(0),
  Buffer.from('l'),
];
const methods =
  'copy equals fill includes indexOf lastIndexOf toString write readUInt8 readIntBE writeUInt8 writeIntLE compare'.split(
    ' ',
  );
for (let i = 0; i < (globalThis.oddProbes ?? 40); i++) {
  const values = Array.from({ length: pick([1, 2, 3]) }, () => pick(odd));
  if (i % 4 === 0)
    loose(
      (n, ...v) => Buffer[n](...v),
      pick(['from', 'alloc', 'byteLength', 'concat', 'compare']),
      ...values,
    );
  else
    loose(
      (n, ...v) => {
        const b = sample();
        return [b[n](...v.map((it) => (Buffer.isBuffer(it) ? Buffer.from(it) : it))), b];
      },
      pick(methods),
      ...values,
    );
}
