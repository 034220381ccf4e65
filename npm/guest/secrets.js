// Keeps the environment's secrets out of pages, traces and reports, which people share.
// docs/traces.md says which values those are.
'use strict';
const { realProcess } = require('./patch.js');

const SECRET_NAME = /SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|(TOKEN|APIKEY|ACCESSKEY)S?(_|$)|(^|_)(AUTH|AUTHORIZATION|COOKIE|DSN|JWT|KEYS?|PASS|PAT|SALT|WEBHOOK)(_|$)|_PWD$/; // prettier-ignore
/** These say where a secret is kept, or of which kind it is. */
const ABOUT_A_SECRET = /_(DIR|ENABLED|FILE|HOST|MODE|PATH|SOCK|TYPE)$/;
const PASSWORD_IN_URL = /^[a-z][\w+.-]*:\/\/[^/:@]*(:[^/@]+@)/i;
/** A shorter value is more often a word or a number that means something else. */
const SHORTEST = 6;
/** Of a secret that was cut short for display, this much is known for one. */
const SHORTEST_START = 12;
const CUT = /^(['"`]?(\.\.\.|…)|$)/;

/** What stands for each, the longest first. A secret stays one when its variable goes. @type {[secret: string, mask: string][]} */
const secrets = [];
/** @type {Set<string>} */
const seen = new Set();
/** Every run repeats the same names, and reading the environment for each took a sixth of its time. @type {Set<string>} */
const met = new Set();
const MET = { most: 2000, longest: 60 };

/** How a value may be written: as it is, a line at a time, in a string, in a URL or in base64. @param {string} value */
const formsOf = (value) => [
  value,
  ...value.split('\n').map((line) => line.trim()),
  JSON.stringify(value).slice(1, -1),
  encodeURIComponent(String(Buffer.from(value))),
  Buffer.from(value).toString('base64').replace(/=+$/, ''),
];

/** @type {(name: string, value: string) => void} */
function note(name, value) {
  if (seen.has(`${name}=${value}`)) return;
  seen.add(`${name}=${value}`);
  const words = name.replace(/([a-z])([A-Z])/g, '$1_$2').replace(/\W/g, '_').toUpperCase(); // prettier-ignore
  const mask = `[masked ${name}]`;
  const password = PASSWORD_IN_URL.exec(value)?.[1];
  if (password) secrets.push([password, `:${mask}@`]);
  if (SECRET_NAME.test(words) && !ABOUT_A_SECRET.test(words) && value.length >= SHORTEST) {
    for (const form of new Set(formsOf(value)))
      if (form.length >= SHORTEST) secrets.push([form, mask]);
  }
  secrets.sort(([a], [b]) => b.length - a.length);
}

/** The code may add variables at any time, as dotenv does. Jest gives tests a copy of them. */
function lookAtEnvironment() {
  for (const env of new Set([realProcess.env, process.env]))
    for (const [name, value] of Object.entries(env)) note(name, String(value));
}

/** @type {(text: string, secret: string, mask: string) => string} */
function withMask(text, secret, mask) {
  const start = secret.slice(0, SHORTEST_START);
  for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
    let size = start.length;
    while (size < secret.length && text[at + size] === secret[size]) size++;
    if (size < secret.length && !CUT.test(text.slice(at + size, at + size + 4))) continue;
    text = text.slice(0, at) + mask + text.slice(at + size);
    at += mask.length - 1;
  }
  return text;
}

/**
 * @param {string} text
 * @param {string} [shown] A text that is shown anyway. What it holds is left as it is.
 */
function masked(text, shown = '') {
  if (text.length < SHORTEST) return text;
  if (!met.has(text)) lookAtEnvironment();
  if (text.length <= MET.longest && met.size < MET.most) met.add(text);
  return secrets.reduce(
    (rest, [secret, mask]) => (shown.includes(secret) ? rest : withMask(rest, secret, mask)),
    text,
  );
}

lookAtEnvironment();

module.exports = { masked };
