// A module that has waited fails through a promise, so some rounds of microtasks still run.
process.on('exit', (code) => console.log('exit', code));
await null;
let chain = Promise.resolve();
for (let round = 1; round <= 4; round++) chain = chain.then(() => console.log('round', round));
throw new Error('late');
