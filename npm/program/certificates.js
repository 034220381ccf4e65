// Node reads NODE_EXTRA_CA_CERTS as it starts, which can take longer than all the rest of a run. So the
// engine holds that variable back, and its file is read only if the program comes to use TLS.
'use strict';
const { readFileSync } = require('node:fs');
const { aside } = require('../guest/patch.js');
const { bindingOf } = require('./internals.js');
const { ifPossible } = require('../shims/fs/links.js');

/** @param {string} file */
function install(file) {
  process.env.NODE_EXTRA_CA_CERTS = file;
  const { prototype } = bindingOf('crypto').SecureContext;
  const { addRootCerts } = prototype;
  prototype.addRootCerts = function () {
    addRootCerts.call(this);
    const certificates = aside(() => ifPossible(() => readFileSync(file)));
    if (certificates) this.addCACert(certificates);
  };
}

module.exports = { install };
