// In Chromium a node has a capture pass of its own, and the window has none.
for (const target of [window, document, document.createElement('div'), document.createTextNode('')]) {
  const heard = [];
  target.addEventListener('a', () => heard.push('plain'));
  target.addEventListener('a', (event) => (heard.push('capturing'), event.stopPropagation()), true);
  const event = new Event('a');
  target.dispatchEvent(event);
  console.log(heard.join(), event.cancelBubble);
}
addEventListener('message', () => console.log('plain'));
addEventListener('message', () => console.log('capturing'), true);
postMessage(0, '*');
