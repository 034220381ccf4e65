// Paths as `file:` URLs, and back.
'use strict';

/** @param {string} path */
const urlOf = (path) =>
  `file://${encodeURI(path).replace(/[?#~]/g, (it) => `%${it.charCodeAt(0).toString(16).toUpperCase()}`)}`;

/** @type {(code: string, message: string) => Error} */
const invalid = (code, message) => require('../errors').codedError(code, message, TypeError);

/** @param {any} url */
function fileURLToPath(url) {
  // The loader's own need no parser.
  if (typeof url === 'string' && /^file:\/\/(\/[\w@-][\w@.-]*)+$/.test(url)) return url.slice(7);
  const { URL } = require('../web/url');
  if (typeof url !== 'string' && !(url instanceof URL))
    throw require('../errors').wrongType('path', 'string or an instance of URL', url);
  const { protocol, hostname, pathname } = new URL(url);
  if (protocol !== 'file:')
    throw invalid('ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  if (hostname) throw invalid('ERR_INVALID_FILE_URL_HOST', 'A file URL must have no host');
  if (/%2f/i.test(pathname))
    throw invalid('ERR_INVALID_FILE_URL_PATH', 'A file URL must have no encoded slash');
  return decodeURIComponent(pathname);
}

/** @param {string} path */
function pathToFileURL(path) {
  const whole = require('./path').resolve(path);
  return new (require('../web/url').URL)(
    urlOf(path.endsWith('/') && whole !== '/' ? `${whole}/` : whole),
  );
}

module.exports = { fileURLToPath, pathToFileURL, urlOf };
