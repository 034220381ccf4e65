const fs = require('node:fs/promises');
const { setTimeout: sleep } = require('node:timers/promises');

let balance = 100;

async function deposit(amount) {
  const before = balance;
  await fs.writeFile(`receipt-${amount}.txt`, `${before} + ${amount}`);
  balance = before + amount;
}

Promise.all([deposit(10), sleep(50).then(() => deposit(20))]).then(() => {
  console.log('balance', balance);
});
