// With no `rejectionHandled` listener, a handler that comes after the report is a warning.
process.on('unhandledRejection', () => console.log('unhandled'));
process.on('warning', (warning) => console.log('warned:', warning.name));
const lost = Promise.reject(new Error('lost'));
setImmediate(() => lost.catch(() => {}));
