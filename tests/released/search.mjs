for (const query of ['a', 'ab']) fetch(`/search?q=${query}`).then(() => console.log(query));
setTimeout(() => console.log('timer', Math.random() < 1), 15);
