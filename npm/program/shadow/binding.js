// Puts the shadow behind Node's binding for `fs`. All of `fs` and the loader end up in its few
// functions, once Node has checked the arguments, so mapping those maps the rest. Any other is refused.
'use strict';
const { getSystemErrorMap } = require('node:util');
const { bindingOf } = require('../internals.js');
const { chdir } = require('./calls.js');
const { failure } = require('./inode.js');
const { bytesOf, giveUp, refuse, store } = require('./store.js');
const { tree } = require('./tree.js');
const { spell, waysOf } = require('./ways.js');

/** @typedef {import('../../guest/patch.js').Callable} Callable */
/** @typedef {import('./ways.js').Way} Way */

/** These only make objects that stand for requests, and a run that makes one is refused for that. */
const CLASSES = /^(FSReqCallback|FileHandle|StatWatcher|DirHandle)$/;
/** These change nothing. */
const LOOKS = /^(access|existsSync|getFormatOfExtensionlessFile|internalModule\w+|l?stat|readlink|realpath|statfs)$/; // prettier-ignore
const ON_TWO = /^(chdir|copyFile|link|rename|symlink)$/;
/** The system call that an error names, where that is not the function's name. @type {Record<string, string>} */
const SYSCALLS = { copyFile: 'copyfile', cpSyncCheckPaths: 'lstat', cpSyncOverrideFile: 'cp', futimes: 'futime', lutimes: 'lutime', readFileUtf8: 'open', readdir: 'scandir', readdirRecursive: 'scandir', rmSync: 'rm', utimes: 'utime', writeFileUtf8: 'open' }; // prettier-ignore

/**
 * Reports a failure of the shadow's as Node reports one of the system's.
 * @type {(name: string, code: string, values: any[]) => undefined}
 */
function fail(name, code, values) {
  if (code === 'ENOSPC' || code === 'EDQUOT') giveUp(code);
  const [errno, [, meaning]] = [...getSystemErrorMap()].find(([, [each]]) => each === code) ?? [
    -1,
    [code, code],
  ];
  const syscall = SYSCALLS[name] ?? name;
  // Older Nodes pass an object to be filled in, and make the error themselves.
  const context = values.at(-1);
  if (context?.constructor === Object) return void Object.assign(context, { errno, syscall });
  const files = values
    .slice(0, ON_TWO.test(name) ? 2 : 1)
    .filter((file) => typeof file !== 'number');
  const [first, dest] = files.map(
    (file) => `${Buffer.from(file)}${/^mk.temp$/.test(name) ? 'XXXXXX' : ''}`,
  );
  const where = files.length === 0 ? '' : ` '${first}'${dest === undefined ? '' : ` -> '${dest}'`}`;
  const error = Object.assign(new Error(`${code}: ${meaning}, ${syscall}${where}`), {
    errno,
    code,
    syscall,
  });
  throw Object.assign(error, files.length > 0 && { path: first }, files.length > 1 && { dest });
}

/** @type {(binding: any, key: string, way: Way, name?: string) => void} */
function map(binding, key, way, name = key) {
  const original = binding[key];
  binding[key] = (/** @type {any[]} */ ...values) => {
    if (store.isAtWork || (!tree.isChanged && LOOKS.test(name)))
      return original.apply(binding, values);
    /** @type {unknown} */
    let realError;
    /** @type {Callable} */
    const real = (...given) => {
      try {
        return original.apply(binding, given);
      } catch (error) {
        throw (realError = error);
      }
    };
    try {
      return way(real, ...values);
    } catch (/** @type {any} */ error) {
      const isPassedOn = error === realError || name === 'cpSyncCopyDir';
      if (error?.errno === undefined || (isPassedOn && error.code !== 'ENOSPC')) throw error;
      return fail(name, error.code, values);
    }
  };
}

/** From then on each relative path goes through the shadow. @param {any} methods */
function mapWorkingFolder(methods) {
  map(
    methods,
    'cwd',
    (real) => {
      if (!tree.working) return real();
      if (tree.working.facts.nlink === 0n) throw failure('ENOENT');
      return spell(tree.working.path, 'utf8');
    },
    'uv_cwd',
  );
  const reallyChange = methods.chdir;
  methods.chdir = (/** @type {string} */ folder) => {
    try {
      chdir(bytesOf(folder));
      tree.isChanged = true;
      // An addon knows only of the real one.
      const source = store.allowsAddons ? tree.working?.source : undefined;
      if (source !== undefined) reallyChange(spell(source, 'utf8'));
    } catch (/** @type {any} */ error) {
      fail('chdir', error.code, [process.cwd(), folder]);
    }
  };
}

/** @param {(bytes: Buffer) => void} print */
function install(print) {
  const files = bindingOf('fs');
  const ways = waysOf(files, print);
  const isRequest = (/** @type {unknown} */ value) =>
    value === files.kUsePromises || value instanceof files.FSReqCallback;
  for (const binding of [files, bindingOf('fs_dir')]) {
    for (const key of Object.getOwnPropertyNames(binding)) {
      if (typeof binding[key] !== 'function' || CLASSES.test(key)) continue;
      // Some Nodes have a second function for the form that waits.
      const name = Object.hasOwn(ways, key) ? key : key.replace(/Sync$/, '');
      const bar = () => refuse(`this use of \`fs\`, through Node's own \`${key}\`,`);
      if (!Object.hasOwn(ways, name))
        binding[key] = new Proxy(binding[key], { apply: bar, construct: bar });
      else map(binding, key, (...all) => (all.some(isRequest) ? bar() : ways[name](...all)), name);
    }
  }
  mapWorkingFolder(bindingOf('process_methods'));
}

module.exports = { install };
