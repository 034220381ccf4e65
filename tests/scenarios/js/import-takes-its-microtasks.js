// import() of what needs no file read settles after a fixed number of microtasks.
async function count(what, start) {
  let rounds = 0;
  let isSettled = false;
  start().then(...Array(2).fill(() => (isSettled = true)));
  for (; !isSettled; rounds++) await null;
  console.log(what, rounds);
}
(async () => {
  await count('builtin', () => import('node:os'));
  await count('builtin again', () => import('node:os'));
  await count('missing', () => import('./parts/none.mjs'));
  await import('./parts/empty.mjs');
  await count('file again', () => import('./parts/empty.mjs'));
})();
