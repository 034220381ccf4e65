// Three tasks of three steps each interleave in 9! / (3! 3! 3!) = 1,680 ways.
async function task(name) {
  for (let step = 1; step <= 3; step++) {
    await fetch(`/${name}/${step}`);
    console.log(name, step);
  }
}
for (const name of ["a", "b", "c"]) task(name);
