let ended = 0;
for (let i = 0; i < 10; i++) fetch(`/${i}`).then(() => ++ended === 10 && console.log('all done'));
