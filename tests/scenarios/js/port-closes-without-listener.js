// A port hears that its peer has closed, though it listens for no message.
const { port1, port2 } = new MessageChannel();
port1.on('close', () => console.log('closed'));
port2.close();
setTimeout(() => {}, 500);
