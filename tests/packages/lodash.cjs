const _ = require('lodash');

const done = _.after(2, () => console.log('both'));
_.delay((size) => done(console.log('delayed', _.cloneDeep(size).width)), 20, { width: 3 });
_.defer(() => done(console.log('deferred', _.isTypedArray(new Uint8Array(1)))));
