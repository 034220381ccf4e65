// Older packages read these.
const bell = new (require('node:events'))();
bell.on('ring', () => {});
console.log(bell._eventsCount, typeof bell._events?.ring);
