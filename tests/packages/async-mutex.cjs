const { Mutex } = require('async-mutex');

async function countToTwo(name, guard) {
  let count = 0;
  const increment = async () => {
    const before = count;
    await fetch('/save');
    count = before + 1;
  };
  await Promise.all([guard(increment), fetch('/wait').then(() => guard(increment))]);
  console.log(name, count);
}

const mutex = new Mutex();
countToTwo('unguarded', (action) => action()).then(() =>
  countToTwo('guarded', (action) => mutex.runExclusive(action)),
);
