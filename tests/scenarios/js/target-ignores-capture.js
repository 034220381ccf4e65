// A plain EventTarget has no capture pass on Node or in Chromium. It has one in Firefox.
const door = new EventTarget();
door.addEventListener('knock', () => console.log('plain'));
door.addEventListener('knock', () => console.log('capturing'), true);
door.dispatchEvent(new Event('knock'));
