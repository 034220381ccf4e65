// How libraries queue a microtask without promises: they change a node that is in no tree.
const text = document.createTextNode('0');
const div = document.createElement('DIV');
const observer = new MutationObserver((records) => {
  for (const { type, target, attributeName, oldValue, addedNodes, removedNodes } of records) {
    const nodes = [...addedNodes, ...removedNodes].map((node) => node.data);
    console.log(type, target.nodeType, attributeName, oldValue, nodes.join());
  }
  console.log(records[0] instanceof MutationRecord);
});
observer.observe(text, { characterDataOldValue: true });
observer.observe(div, { attributeFilter: ['class', 'id'], childList: true });
setTimeout(() => console.log('timer'));
queueMicrotask(() => console.log('microtask before'));
text.data = 1;
text.nodeValue = text.textContent = text.data;
div.classList.toggle('on');
div.id = 'loose';
div.hidden = true;
div.textContent = 'words';
queueMicrotask(() => console.log('microtask after'));
console.log(text.length, div.tagName, div.nodeName, div.isConnected, div.parentNode, div.parentElement);
console.log(text instanceof Text, div instanceof Element, div instanceof HTMLElement, document instanceof Document);
console.log([Node.ELEMENT_NODE, Node.TEXT_NODE, Node.DOCUMENT_NODE, document.nodeType].join());
const script = document.createElement('script');
console.log('onreadystatechange' in script, script instanceof HTMLElement, script.tagName);
