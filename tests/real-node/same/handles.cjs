// File handles, with their streams.
const { open } = require('node:fs/promises');

const pause = () => new Promise((resolve) => setTimeout(resolve, 300));
const codeOf = (work) => (async () => work())().then(() => 'fine', (error) => error.code); // prettier-ignore

(async () => {
  let handle = await open(__filename);
  const kept = handle.createReadStream({ autoClose: false });
  kept.on('close', () => console.log('the stream closed'));
  await handle.close();
  await pause();
  console.log(kept.destroyed, handle.fd, await codeOf(() => handle.stat()));

  handle = await open(__filename);
  handle.once('close', () => console.log('the handle closed'));
  for await (const piece of handle.createReadStream({ end: 6 })) console.log(String(piece));
  await pause();
  console.log(handle.fd);

  handle = await open(__filename);
  const [reading, { close }] = [handle.read(Buffer.alloc(2), 0, 2, 0), handle];
  const closing = close();
  console.log(handle.fd >= 0, (await reading).bytesRead, await closing, await close());

  handle = await open(__filename);
  const reader = handle.readableWebStream().getReader();
  console.log(await codeOf(() => handle.readableWebStream()));
  console.log((await reader.read()).value.byteLength > 100, (await reader.read()).done);
  await handle.close();
  console.log('done');
})();
