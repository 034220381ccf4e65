const start = Date.now();
console.log(new Date(start).toISOString(), Math.random() < 0.5);
setTimeout(() => console.log(Date.now() - start), 10);
