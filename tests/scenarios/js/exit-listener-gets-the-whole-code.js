// The system keeps eight bits of the code, but listeners get all of it.
process.exitCode = 256;
process.on('beforeExit', (code) => console.log('before', code));
process.on('exit', (code) => console.log('exit', code, process.exitCode));
