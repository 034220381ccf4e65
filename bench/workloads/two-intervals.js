let a = 0, b = 0;
const t = setInterval(() => { if (++a == 32) clearInterval(t); }, 10);
const u = setInterval(() => { if (++b == 32) clearInterval(u); }, 11);
