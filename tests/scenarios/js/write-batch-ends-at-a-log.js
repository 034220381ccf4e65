// The console writes with a callback of its own, so it comes between two writes that share one.
const written = () => console.log('written');
process.stdout.write('one\n', written);
process.nextTick(() => console.log('tick'));
console.log('two');
process.stdout.write('three\n', written);
