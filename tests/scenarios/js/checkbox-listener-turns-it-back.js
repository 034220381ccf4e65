// checkbox
// `change` fires even if a listener has put the old state back, but not off the page.
const box = document.getElementById('button');
box.setAttribute('type', 'checkbox');
box.setAttribute('checked', '');
box.onclick = () => void (box.checked = true);
box.onchange = () => console.log('change');
box.click();
box.onclick = () => false;
box.click();
console.log(box.checked);

const loose = Object.assign(document.createElement('input'), { type: 'checkbox', value: 'a' });
loose.onchange = () => console.log('loose change');
loose.onclick = (event) => console.log(event.target === loose, event.bubbles);
loose.click();
console.log(loose.checked, loose.value, loose.type);
