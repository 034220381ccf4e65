// checkbox
// user-click
// A click turns the box over before its listeners run, and a cancelled one turns it back after them.
// After a user's click that undoes what a microtask set. After click() the microtask comes later.
const box = document.getElementById('button');
box.type = 'checkbox';
for (const type of ['input', 'change'])
  document.addEventListener(type, (e) => console.log(type, box.checked, e.cancelable, e.isTrusted));
box.click();
box.disabled = true;
box.click();
box.disabled = box.checked = false;
box.addEventListener('click', (event) => {
  console.log('click', box.checked, event.isTrusted, event.shiftKey, event.button, event.composedPath().at(-1) === window);
  event.preventDefault();
  queueMicrotask(() => (box.checked = true));
  setTimeout(() => {
    console.log('afterwards', box.checked);
    if (event.isTrusted) box.click();
  });
});
