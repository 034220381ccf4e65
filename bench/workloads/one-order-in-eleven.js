// Fails when the first three requests are all among the last six to end.
const assert = require('node:assert');
const place = [];
let ended = 0;
const requests = Array.from({ length: 12 }, (_, i) => fetch(`/${i}`).then(() => (place[i] = ended++)));
Promise.all(requests).then(() => assert(!(place[0] > 5 && place[1] > 5 && place[2] > 5)));
