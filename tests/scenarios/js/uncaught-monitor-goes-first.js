// A monitor hears of an uncaught error before the listeners do.
process.on('uncaughtException', (error, origin) => console.log('listener', error.message, origin));
process.on('uncaughtExceptionMonitor', (error, origin) => console.log('monitor', error.message, origin));
Promise.reject(new Error('lost'));
