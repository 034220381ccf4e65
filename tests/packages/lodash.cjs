const _ = require('lodash');

const draw = _.throttle((size) => console.log('drawn', _.cloneDeep(size).width), 50);
[1, 2, 3].forEach((width) => draw({ width }));
_.defer(() => console.log('deferred', _.isTypedArray(new Uint8Array(1))));
