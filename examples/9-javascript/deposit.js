const assert = require('node:assert');
const fs = require('node:fs/promises');
const { setTimeout: sleep } = require('node:timers/promises');

async function deposit(amount) {
  const balance = Number(await fs.readFile('balance.txt', 'utf8'));
  await fs.writeFile('balance.txt', String(balance + amount));
}

async function main() {
  await fs.writeFile('balance.txt', '100');
  await Promise.all([deposit(10), sleep(50).then(() => deposit(20))]);
  const balance = await fs.readFile('balance.txt', 'utf8');
  console.log('balance', balance);
  assert.equal(balance, '130');
}
main();
