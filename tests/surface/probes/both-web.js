/* global loose, probe, seeded, self, window */
const [pick, pickLetter] = [seeded(4), seeded(5)];
const isNode = typeof window === 'undefined';

const PARTS =
  'href origin protocol username password host hostname port pathname search hash'.split(' ');
const partsOf = (url) => PARTS.map((name) => url[name]);
for (const text of [
  'https://u:p@A.test:443/a/../b c?d=e f#g',
  'http://0x7f.1:81',
  'http://[::1]/',
  'http://bücher.test/é',
  'http://xn--bcher-kva.test',
  'mailto:a@b.test',
  'file:///a/b',
  '/a',
  'http://',
  'http://a:99999',
])
  probe((t) => partsOf(new URL(t)), text);
for (const text of ['', 'c', '../c', '//h.test', '?q', '#f'])
  probe((t) => `${new URL(t, 'http://a.test/a/b?x#y')}`, text);
for (const name of PARTS.slice(2))
  probe(
    (n) =>
      ['8', 'ws', ''].map((value) =>
        Object.assign(new URL('http://a.test/b?c#d'), { [n]: value }).toJSON(),
      ),
    name,
  );
probe(() => {
  const url = new URL('a:/b?c=1');
  url.searchParams.append('d', 'e f');
  return [url.toString(), url instanceof URL, url.constructor.name];
});
probe(() => new URL());
probe(
  () =>
    new (class extends URL {
      mine = 1;
    })('a:b').mine,
);
probe(() => [URL.canParse('a'), URL.canParse('a', 'b:/'), URL.parse('a'), URL.parse('a:b').href]);
for (const init of [
  undefined,
  '?b=1&a=%C3%A9+x&b=&c',
  { b: 1, a: '&' },
  [
    ['b', 1],
    ['b', 2],
  ],
]) {
  probe((i) => {
    const it = new URLSearchParams(i);
    return [
      it.size,
      it.get('b'),
      it.getAll('b'),
      it.has('a'),
      it.keys(),
      it.values(),
      it.entries(),
      it.toString(),
    ];
  }, init);
  probe((i) => {
    const [it, log] = [new URLSearchParams(i), []];
    it.set('b', 3);
    it.delete('c');
    it.append('0', '~!');
    it.sort();
    it.forEach((...v) => log.push(v.slice(0, 2)));
    return [log, `${it}`];
  }, init);
}
for (const action of [
  () => new URLSearchParams([[1]]),
  () => new URLSearchParams().get(),
  () => {
    new URL('a:b').href = 'c';
  },
])
  probe(action);

probe(() => ['', 'aé€😀', '\ud800', undefined, 1].map((it) => new TextEncoder().encode(it)));
probe(() => [0, 2, 5, 9].map((size) => new TextEncoder().encodeInto('a€😀', new Uint8Array(size))));
probe(() => new TextEncoder().encodeInto('a', []));
const anyBytes = () =>
  Uint8Array.from({ length: 6 }, () =>
    pick([65, 0, 0x80, 0xbb, 0xbf, 0xc3, 0xd8, 0xdc, 0xe2, 0xef, 0xf0, 0xff]),
  );
for (const label of ['utf-8', 'utf-16le', 'utf-16be']) {
  probe((l) => {
    const it = new TextDecoder(l);
    return [it.encoding, it.fatal, it.ignoreBOM, it.decode(), new TextEncoder().encoding];
  }, label);
  probe(
    (l) =>
      Array.from({ length: 40 }, anyBytes).map((bytes) => [
        bytes,
        new TextDecoder(l).decode(bytes),
      ]),
    label,
  );
}
probe(() => {
  const it = new TextDecoder();
  return [...new TextEncoder().encode('\ufeffa€')].map((byte) =>
    it.decode(Uint8Array.of(byte), { stream: true }),
  );
});
probe(() =>
  new TextDecoder('utf8', { ignoreBOM: true }).decode(Uint8Array.of(0xef, 0xbb, 0xbf).buffer),
);
probe(() => new TextDecoder('utf8', { fatal: true }).decode(Uint8Array.of(0xff)));
probe(() => new TextDecoder().decode('a'));

for (const text of ['', 'YQ==', 'YQ', 'YQ=', ' Y W\nI= ', 'Y', 'a-b_', '/+8=', 'é', '€', null]) {
  probe((t) => atob(t), text);
  probe((t) => btoa(t), text);
}
probe(() => atob());

probe(() =>
  /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID()),
);
probe(() => new Set(Array.from({ length: 300 }, () => crypto.randomUUID())).size);
probe(() => {
  const list = new Uint32Array(8);
  return [crypto.getRandomValues(list) === list, list.every(Boolean)];
});
for (const list of [new Float32Array(1), []]) probe((l) => crypto.getRandomValues(l), list);

for (const init of [
  undefined,
  { B: ' 1 ', a: 2 },
  [
    ['a', 1],
    ['A', 2],
    ['Set-Cookie', 'x'],
    ['set-cookie', 'y'],
    ['cookie', 1],
    ['cookie', 2],
  ],
  null,
  [['a']],
  { 'a b': 1 },
  { a: 'b\nc' },
  { a: '€' },
]) {
  probe((i) => {
    const it = new Headers(i);
    return [
      it.get('A'),
      it.has('b'),
      it.getSetCookie(),
      it.keys(),
      it.values(),
      it.entries(),
      new Headers(it),
    ];
  }, init);
  probe((i) => {
    const [it, log] = [new Headers(i), []];
    it.set('A', 3);
    it.append('c', 4);
    it.delete('B');
    it.forEach((...v) => log.push(v.slice(0, 2)));
    return log;
  }, init);
}
probe(() => new Headers().set('a'));

const factsOf = (it) => [
  it.status,
  it.statusText,
  it.ok,
  it.type,
  it.url,
  it.redirected,
  it.headers,
  it.bodyUsed,
  it.body === null,
];
for (const init of [
  undefined,
  { status: 404, statusText: 'No', headers: { 'Content-Type': 'a/b', 'set-cookie': 'c' } },
  { status: 204 },
  { status: 199 },
  { statusText: '\n' },
  1,
]) {
  probe((i) => factsOf(new Response('a', i).clone()), init);
  probe((i) => factsOf(new Response(null, i)), init);
  probe((i) => factsOf(Response.json({}, i)), init);
}
probe(() => factsOf(Response.error()));
probe(() => Response.error().headers.set('a', 'b'));
probe(() => Response.json(undefined));
for (const body of [
  undefined,
  '\ufeff[1]',
  '\ud800',
  {},
  Uint8Array.of(49, 50).subarray(1),
  new URLSearchParams('a=b c'),
]) {
  for (const name of ['text', 'json', 'arrayBuffer', 'bytes'])
    probe(
      async (b, n) => {
        const it = new Response(b);
        return [await it[n](), it.bodyUsed, it.headers];
      },
      body,
      name,
    );
}
for (const name of ['text', 'clone'])
  probe((n) => {
    const it = new Response('a');
    it.text();
    return it[n]();
  }, name);
for (const body of ['a', null]) {
  probe(async (b) => {
    let [rounds, isRead] = [0, false];
    new Response(b).text().then(() => (isRead = true));
    for (; !isRead && rounds < 30; rounds++) await null;
    return rounds;
  }, body);
}

for (const name of [
  'AbortError',
  'IndexSizeError',
  'InvalidCharacterError',
  'DataCloneError',
  'Other',
  undefined,
])
  probe((n) => {
    const it = new DOMException('m', n);
    return [it, it.message, it instanceof Error, `${it}`];
  }, name);
probe(() =>
  structuredClone({
    a: [1, new Map([[1, new Set([2])]])],
    b: new RangeError('r'),
    c: Uint8Array.of(1),
    d: new (class {
      x = 1;
    })(),
  }),
);
for (const value of [
  () => {},
  Symbol(),
  new WeakMap(),
  new Proxy({}, {}),
  new URL('a:b'),
  new DOMException('m', 'AbortError'),
])
  loose((v) => structuredClone(v), value);
probe(() => [typeof performance.now(), typeof performance.timeOrigin]);
probe(() =>
  [
    new URL('a:b'),
    new URLSearchParams(),
    new Headers(),
    new Response(),
    new TextDecoder(),
    new TextEncoder(),
    new DOMException(),
    crypto,
    performance,
    console,
    new WeakRef({}),
  ].map((it) => ({}).toString.call(it)),
);

probe(() => {
  const target = {};
  return new WeakRef(target).deref() === target;
});
probe(() => new WeakRef(1));
probe(() => {
  const [it, token] = [new FinalizationRegistry(() => {}), {}];
  return [it.register(token, 1, token), it.unregister(token), it.unregister(token)];
});
probe(() => {
  class Mine extends RangeError {
    get name() {
      return 'Mine';
    }
  }
  return [new Mine('m'), TypeError('t'), new Error()].map((it) => it.stack.split('\n')[0]);
});
probe(() => {
  const it = { message: 'm' };
  Error.captureStackTrace(it);
  return [
    it.stack.split('\n')[0],
    Error.stackTraceLimit,
    Object.getPrototypeOf(TypeError) === Error,
  ];
});
probe(() =>
  [0, -0, 1234567.8915, 0.0005, 1e21, -1e-9, NaN, -Infinity, 12345n].map((it) =>
    it.toLocaleString('en-US'),
  ),
);
probe(() =>
  ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'].map((name) =>
    new Date(2025, 0, 2, 0, 4, 5)[name]('en-US'),
  ),
);
probe(() =>
  Array.from({ length: 60 }, () =>
    [0, 0, 0].map(() => pickLetter([...'aAbB1 _-.,Z', ''])).join(''),
  ).sort((a, b) => a.localeCompare(b, 'en')),
);
loose(() => 'é'.localeCompare('f', 'en'));
if (!isNode)
  probe(() => [
    typeof createImageBitmap,
    typeof innerWidth,
    typeof localStorage,
    typeof process,
    typeof Buffer,
    window === self,
    'onresize' in window,
  ]);
for (const values of [
  ['http://'],
  ['http://['],
  ['about:blank', { body: 'b' }],
  ['about:blank', { headers: { 'a b': 1 } }],
])
  probe((...v) => fetch(...v), ...values);
probe(() => [(() => {}).lineNumber, typeof InternalError]);

// Methods that are taken from their objects.
for (const [owner, name] of [
  ['performance', 'now'],
  ['crypto', 'randomUUID'],
  ['crypto', 'getRandomValues'],
])
  probe((o, n) => typeof (0, globalThis[o][n])(new Uint8Array(1)), owner, name);
probe(() => structuredClone());
probe(() => [`${globalThis}`, typeof globalThis.hasOwnProperty, globalThis instanceof Object]);
probe(
  () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port2.onmessage = (event) => resolve([event.data, port2.close()]);
      port1.postMessage(1);
    }),
);
