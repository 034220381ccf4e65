const debounce = require('lodash.debounce');

const save = debounce((text) => console.log('saved', text), 50);
save('a');
setTimeout(save, 20, 'ab');
fetch('/third').then(() => save('abc'));
