import limitTo from 'p-limit';

const limit = limitTo(2);
let running = 0;

async function load(name) {
  console.log('running', ++running);
  await fetch(`/${name}`);
  running--;
  console.log('loaded', name);
  return name;
}

console.log(...(await Promise.all(['a', 'b', 'c'].map((name) => limit(load, name)))));
