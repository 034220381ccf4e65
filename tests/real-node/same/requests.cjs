// None of these is ever sent.
const { probe } = require('./probe.js');

const url = 'http://127.0.0.1:1/';

probe({
  'a relative URL': () => fetch('/items'),
  'a bad URL': () => fetch('http://'),
  'no URL': () => fetch(),
  'a password in the URL': () => fetch('http://a:b@127.0.0.1:1/'),
  'another scheme': () => fetch('file:///no-such-file'),
  'a GET with a body': () => fetch(url, { body: 'x' }),
  'a bad method': () => fetch(url, { method: 'CONNECT' }),
  'a bad header': () => fetch(url, { headers: { 'a b': 'c' } }),
  'a bad signal': () => fetch(url, { signal: {} }),
  'a stream with no duplex': () => fetch(url, { method: 'POST', body: new ReadableStream() }),
  'an aborted signal': () => fetch(url, { signal: AbortSignal.abort() }),
  'a used request': async () => {
    const request = new Request(url, { method: 'POST', body: 'x' });
    await request.text();
    return fetch(request);
  },
  'a data URL': async () => (await fetch('data:text/plain,hello')).text(),
});
