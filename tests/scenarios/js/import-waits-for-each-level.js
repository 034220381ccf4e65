// Node 24 takes two more microtasks for each level of a module's own imports.
import('./parts/imports-another.mjs').then(() => console.log('imported'));
(async () => {
  for (let round = 0; round < 14; round++) console.log(await round);
})();
