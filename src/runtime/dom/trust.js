// `trustedTypes`. Frameworks make a policy as they load, and use it only for markup.
'use strict';

const { complete } = require('../unmodelled');

const createPolicy = () => require('../withheld').placeholder('TrustedTypePolicy', 'object');

module.exports = { trustedTypes: complete({ createPolicy }, 'trustedTypes') };
