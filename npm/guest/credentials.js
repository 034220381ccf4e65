// Keeps what looks like a credential out of the words for a request, a call or a result. These go into
// reports and pages, which people share.
'use strict';

const MASK = '***';
const SECRET = /\b(pass(word|wd|phrase)?|pwd|secret|token|jwt|otp|auth(orization)?|credential|(api|access|private) ?key|signature|session ?id|cookie)s?\b/; // prettier-ignore
/** In a URL these name one too. */
const SECRET_IN_QUERY = /^(code|key|session|sid|sig)$/i;
const LOGS_IN = /\b(authenticate|(log|sign) ?(in|on|up)|register|identified by|requirepass)\b/;

const STRING = /(['"`])(?:\\.|(?!\1)[^\\])*(?:\1|$)/g;
/** The start of `name: value`, as a header, an object, a map, JSON or SQL has it. */
const NAME = /([\w-]+)(?:['"]?(?::| =>| =) |":|=)/g;
const VALUE = /^(?:(['"`])(?:\\.|(?!\1)[^\\])*(?:\1|$)|(?!null|undefined|true|false)(?:Basic |Bearer )?[^\s&,;'"{}[\])]+)/; // prettier-ignore
/** Schemes of the Authorization header, JSON Web Tokens, and the keys of some services. */
const SHAPES = /(?<=\b(?:Basic|Bearer) )[\w+/.=~-]{6,}|\beyJ[\w-]{6,}\.[\w.-]+|\b(?:[rs]k_(?:live|test)_|gh[opsu]_|xox[abp]-|AKIA)[\w-]{8,}/g; // prettier-ignore

/** "x-apiKey" gives "x api key". @param {string} text */
const wordsOf = (text) =>
  text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[-_]/g, ' ')
    .toLowerCase();

/** @param {string} text */
const namesSecret = (text) => SECRET.test(wordsOf(text));

/** @param {string} text */
const withoutNamedValues = (text) =>
  [...text.matchAll(NAME)].reduceRight((rest, { 0: start, 1: name, index }) => {
    if (!namesSecret(name)) return rest;
    const at = index + start.length;
    return rest.slice(0, at) + rest.slice(at).replace(VALUE, `$1${MASK}$1`);
  }, text);

/** Masks what has the shape of a credential, or the name of one. @param {string} text */
function withoutCredentials(text) {
  const rest = text
    .replace(/(:\/\/[^\s/:@]*:)[^\s/]+@/g, `$1${MASK}@`)
    .replace(/(:\/\/)[^\s/:@]{12,}@/g, `$1${MASK}@`)
    .replace(/([?&#])([^=&#\s]+)=[^&#\s'"]*/g, (pair, mark, key) =>
      SECRET_IN_QUERY.test(key) || namesSecret(key) ? `${mark}${key}=${MASK}` : pair,
    );
  return withoutNamedValues(rest.replace(SHAPES, MASK));
}

/**
 * The same for the arguments and the result of a call, each as it would be shown. Once its name or an
 * argument has spoken of a credential, no later string is shown.
 * @type {(name: string, shown: string[]) => string[]}
 */
function callWithoutCredentials(name, shown) {
  const method = name.split('.').at(-1) ?? '';
  let isSecret = namesSecret(method) || LOGS_IN.test(wordsOf(method));
  return shown.map((text) => {
    if (isSecret) return withoutCredentials(text.replace(STRING, `'${MASK}'`));
    if (!/^['"`]/.test(text)) return withoutCredentials(text);
    isSecret = namesSecret(text) || LOGS_IN.test(wordsOf(text));
    if (!isSecret) return withoutCredentials(text);
    // A statement of SQL or a command of Redis has its values within it.
    const start = text.slice(1, -1).replace(/\\?['"].*|(?<=\bauth ).*/i, MASK);
    return withoutCredentials(text[0] + start + text[0]);
  });
}

module.exports = { callWithoutCredentials, withoutCredentials };
