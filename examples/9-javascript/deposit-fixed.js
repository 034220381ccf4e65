const fs = require('node:fs/promises');
const { setTimeout: sleep } = require('node:timers/promises');

let balance = 100;
let queue = Promise.resolve();

function deposit(amount) {
  queue = queue.then(async () => {
    const before = balance;
    await fs.writeFile(`receipt-${amount}.txt`, `${before} + ${amount}`);
    balance = before + amount;
  });
  return queue;
}

Promise.all([deposit(10), sleep(50).then(() => deposit(20))]).then(() => {
  console.log('balance', balance);
});
