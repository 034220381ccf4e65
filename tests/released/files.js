const fs = require('node:fs');
const started = Date.now();
fs.readFile(__filename, () => console.log('read'));
fs.promises.writeFile('note.txt', 'a').then(() => console.log('wrote'));
fetch('/data').then(async (response) => console.log(await response.text(), Date.now() >= started));
