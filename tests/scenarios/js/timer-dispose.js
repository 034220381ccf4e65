// Disposing of a timer or an immediate clears it.
setTimeout(() => console.log('timer ran'), 1)[Symbol.dispose]();
setImmediate(() => console.log('immediate ran'))[Symbol.dispose]();
setTimeout(() => console.log('end'), 20);
