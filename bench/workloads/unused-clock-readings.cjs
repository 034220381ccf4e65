let i = 0;
(function next() { const t = Date.now(); if (++i < 15) setTimeout(next, 30); else console.log('done'); })();
