// A warning reaches its listeners from a tick, whether the script or Node raised it.
process.on('warning', (warning) => console.log('warned:', warning.name));
process.emitWarning('low on tea', 'TeaWarning');
process.nextTick(() => console.log('later tick'));
const bell = new (require('node:events'))().setMaxListeners(1);
bell.on('ring', () => {}).on('ring', () => {});
console.timeEnd('never started');
