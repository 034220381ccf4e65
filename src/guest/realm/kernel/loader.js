// Runs a script's files. ../driver/instrument.js has made each a function, so that it can be run again
// in the same realm; src/runtime/loader/ says which file a name means.
'use strict';

const { OVER } = require('./link.js');
const { ORIGIN } = require('./markers.js');

/** EvJsFormat, and then what `new Function` makes. */
const FORMATS = ['script', 'commonjs', 'module', 'function'];

/**
 * @typedef {import('../driver/instrument.js').Facts & { code: number, error?: string, place: number }} Compiled
 * @typedef {Record<string, unknown>} Namespace
 */

/** @type {(object: object, key: string, get: () => unknown) => unknown} */
const offer = (object, key, get) =>
  Object.defineProperty(object, key, { get, enumerable: true, configurable: true });

/** @type {() => Namespace} */
const newNamespace = () => Object.create(null, { [Symbol.toStringTag]: { value: 'Module' } });

class Loader {
  /** Undefined while a module's imports are loading. @type {Map<string, Namespace | undefined>} */
  #modules = new Map();
  #run;

  /** @param {import('./run.js').Run} run */
  constructor(run) {
    this.#run = run;
  }

  /** @type {(path: string, format: string) => Compiled} */
  #compile(path, format) {
    const [name, text] = this.#run.ask('readSource', [path]);
    return JSON.parse(this.#run.port.load(name, text, format));
  }

  /** @type {(message: string, place: number) => never} */
  #refuse(message, place) {
    return /** @type {never} */ (this.#run.link.ask('refuse', [message], place));
  }

  /** @type {(compiled: Compiled, given?: object) => Callback} */
  #body({ code, error, place }, given) {
    if (error !== undefined) this.#refuse(error, place);
    return this.#run.port.code(code)(this.#run.tracker, given);
  }

  /** @param {string} text */
  compileFunction(text) {
    const compiled = JSON.parse(this.#run.port.load('', text, 'function'));
    if (compiled.error !== undefined) throw new globalThis.SyntaxError(compiled.error);
    return this.#body(compiled);
  }

  /** @param {string} path */
  compileCommon(path) {
    return this.#body(this.#compile(path, 'commonjs'));
  }

  /** @param {string} path */
  isCommon(path) {
    const isValid = (/** @type {string} */ format) => !this.#compile(path, format).error;
    return isValid('commonjs') || !isValid('module');
  }

  /** @param {number} format */
  runEntry(format) {
    const run = this.#run;
    if (FORMATS[format] === 'commonjs') return run.require('modules').runCommonEntry();
    const { entry } = run.host.paths();
    if (FORMATS[format] === 'script')
      return this.#body(this.#compile(entry, 'script'), { expose }).call(globalThis);
    const fail = (/** @type {unknown} */ error) => {
      run.ask('moduleFailed', [error], run.tracker.thrownAt.get(error));
    };
    try {
      const { evaluation, place } = this.#evaluate(entry, true);
      if (!evaluation) return;
      run.ask('setModuleWaits', [true]);
      const end = (/** @type {Callback} */ report) => (/** @type {unknown} */ error) => {
        report(error);
        run.ask('setModuleWaits', [false]);
      };
      const site = { name: 'end of module', place, origin: ORIGIN.moduleEnd };
      run.promises.attach(
        evaluation,
        end(() => {}),
        end(fail),
        site,
      );
    } catch (error) {
      fail(error);
    }
  }

  /** @type {(path: string, isEntry?: boolean) => { evaluation?: Promise<unknown>, place: number }} */
  #evaluate(path, isEntry = false) {
    const run = this.#run;
    const compiled = this.#compile(path, 'module');
    const { requests = [], awaitsAt, place } = compiled;
    if (awaitsAt && !isEntry)
      this.#refuse(this.#notModelled('a top-level `await` in an imported module'), awaitsAt);
    const [imports, namespace] = [Object.create(null), newNamespace()];
    this.#modules.set(path, undefined);
    for (const request of requests) {
      const from = this.#import(request, path);
      for (const { name, local, exported } of request.names) {
        if (name !== '*' && !(name in from))
          this.#refuse(
            `SyntaxError: \`${request.specifier}\` has no export named \`${name}\``,
            request.place,
          );
        offer(local ? imports : namespace, local ?? exported ?? '', () =>
          name === '*' ? from : from[name],
        );
      }
      for (const key of request.exportsAll ? Object.keys(from) : [])
        if (key !== 'default' && !(key in namespace)) offer(namespace, key, () => from[key]);
    }
    /** @type {object | undefined} */
    let meta;
    const body = this.#body(compiled, {
      imports,
      /** @param {Record<string, () => unknown>} getters */
      provide: (getters) =>
        Object.keys(getters)
          .sort()
          .forEach((key) => offer(namespace, key, getters[key])),
      get meta() {
        if (!meta) run.require('imports').fillMeta((meta = Object.create(null)), path);
        return meta;
      },
    });
    const evaluation = body();
    this.#modules.set(path, namespace);
    return { evaluation, place };
  }

  /** @param {string} what */
  #notModelled(what) {
    return this.#run.require('unmodelled').notModelled(what);
  }

  /** @type {(request: import('../driver/instrument.js').Request, importer: string) => Namespace} */
  #import({ specifier, place, hasAttributes }, importer) {
    const run = this.#run;
    const { isModule, resolve } = run.require('resolve');
    run.tracker.at(place);
    let file = '';
    try {
      file = resolve(specifier, importer, 'import', false);
    } catch (error) {
      if (error === OVER) throw error;
      this.#refuse(`${error}`, place);
    }
    if (hasAttributes !== file.endsWith('.json') && (hasAttributes || run.host.isNode))
      this.#refuse(this.#notModelled('this use of import attributes'), place);
    if (!this.#modules.has(file) && isModule(file)) this.#evaluate(file);
    if (!this.#modules.has(file)) this.#modules.set(file, this.#standIn(file));
    return this.#modules.get(file) ?? this.#refuse(this.#notModelled('a cycle of imports'), place);
  }

  /** For what is no ES module. @param {string} file */
  #standIn(file) {
    const run = this.#run;
    const whole = file.startsWith('node:')
      ? run.require('builtins').loadBuiltin(file)
      : run.require('modules').load(file);
    const namespace = newNamespace();
    for (const key of Object(whole) === whole && !file.endsWith('.json')
      ? Object.getOwnPropertyNames(whole)
      : [])
      offer(namespace, key, () => whole[key]);
    // A bundler takes a compiled module for what it was.
    const isCompiled = !run.host.isNode && 'default' in namespace && whole.__esModule;
    if (!isCompiled) offer(namespace, 'default', () => whole);
    return namespace;
  }
}

/**
 * Makes a classic script's top-level variable or function a member of the global object.
 * @type {(name: string, isVariable: boolean, get: () => unknown, set: (value: unknown) => void) => void}
 */
function expose(name, isVariable, get, set) {
  const had = Object.getOwnPropertyDescriptor(globalThis, name);
  if (had && isVariable) set(Reflect.get(globalThis, name));
  if (had?.configurable !== false)
    Object.defineProperty(globalThis, name, { get, set, enumerable: true, configurable: true });
}

module.exports = { FORMATS, Loader };
