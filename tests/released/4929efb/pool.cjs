const fs = require('node:fs');
const file = `${fs.mkdtempSync(`${require('node:os').tmpdir()}/pool-`)}/file`;
fs.writeFileSync(file, '');
fs.unlink(file, () => console.log('removed'));
console.log(fs.existsSync(file));
setTimeout(() => console.log('timer'), 60);
process.on('exit', () => fs.rmSync(require('node:path').dirname(file), { recursive: true }));
