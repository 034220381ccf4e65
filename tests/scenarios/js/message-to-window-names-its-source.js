// setImmediate polyfills check that a message came from their own window.
addEventListener('message', (event) => {
  console.log(event.data, event.source === window, event.isTrusted, event.currentTarget === window);
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data, source, origin }) => console.log(data, source, origin === '');
  port2.postMessage('port');
});
postMessage('window', '*');
