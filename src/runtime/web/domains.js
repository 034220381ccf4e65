// What the package `whatwg-url` gets for `tr46`, whose table is large. The URL Standard says that a plain
// ASCII name is only lowercased.
'use strict';

module.exports = {
  /** @type {(name: string, options: object) => string | null} */
  toASCII: (name, options) =>
    /\P{ASCII}|(^|\.)xn--/iu.test(name)
      ? require('./lib-tr46').toASCII(name, options)
      : name.toLowerCase(),
};
