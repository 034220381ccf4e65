const events = require('node:events');
const bell = new events();
bell.on('ring', () => {});
events.setMaxListeners(3, bell);
console.log(bell.getMaxListeners());
console.log(events.listenerCount?.(bell, 'ring'));
console.log(events.getMaxListeners?.(bell));
