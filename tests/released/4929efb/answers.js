fetch('/a').then((response) => response.text()).then(console.log, () => console.log('failed'));
