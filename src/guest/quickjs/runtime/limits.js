// Node warns of an emitter or an EventTarget that has more listeners than this for one event.
'use strict';

module.exports = { usual: 10 };
