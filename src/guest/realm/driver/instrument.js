// Rewrites a script's file as a function, with calls of the hooks of ../kernel/tracker.js. Nothing that
// it adds takes a microtask, or changes what `this` or an error's message is.
'use strict';

const { parse } = require('acorn');
const { default: MagicString } = require('magic-string');
const { ModuleFace } = require('./module-face.js');
const { childrenOf, hoistedIn, isFunction, nameOf, unwrapped } = require('./syntax.js');

/**
 * @typedef {import('./module-face.js').Request} Request
 * @typedef {{ requests?: Request[], awaitsAt?: number }} Facts
 * @typedef {(start: number, end?: number) => number} Placer Numbers a place, or a function's whole text.
 * @typedef {{ isAsync: boolean, isGenerator: boolean, isTop?: boolean, renamed: Map<any, string> }} Scope
 */

const LOOP = /^(While|DoWhile|For|ForIn|ForOf)Statement$/;
const IDLE = /^(FunctionDeclaration|EmptyStatement|BlockStatement|Import|ExportAll)/;
/** Where a call's value is kept or passed on, and so may be printed. */
const KEEPS =
  /^(VariableDeclarator|AssignmentExpression|ArrayExpression|Property|ReturnStatement|ArrowFunctionExpression|AwaitExpression)$/;

/** @param {string} text @param {string} format */
const parseAs = (text, format) =>
  parse(text, {
    ecmaVersion: 'latest',
    sourceType: format === 'module' ? 'module' : 'script',
    allowReturnOutsideFunction: format === 'commonjs',
    preserveParens: true,
  });

/** Text is only ever added in the order of the source, so what is added at one place nests rightly. */
class Instrumenter {
  /** @type {Scope} */
  scope = { isAsync: false, isGenerator: false, isTop: true, renamed: new Map() };
  awaitsAt = 0;
  /** The `try` blocks. @type {{ start: number, end: number }[]} */
  tried = [];

  /** @param {string} text @param {Placer} place @param {boolean} isBundled */
  constructor(text, place, isBundled) {
    this.text = text;
    this.code = new MagicString(text);
    this.place = place;
    this.isBundled = isBundled;
    this.face = new ModuleFace(this.code, place);
  }

  /** @type {(at: number, text: string) => void} */
  add(at, text) {
    this.code.appendLeft(at, text);
  }

  /** @type {(node: any, parent: any, before: string, after: string) => void} */
  around(node, parent, before, after) {
    this.add(node.start, before);
    this.visit(node, parent);
    this.add(node.end, after);
  }

  /** @type {(node: any, parent: any) => void} */
  visit(node, parent) {
    /** @type {any} */
    const own = isFunction(node) ? this.function : Reflect.get(this, node.type);
    if (own) own.call(this, node, parent);
    else this.children(node);
  }

  /** @param {any} node */
  children(node) {
    for (const child of childrenOf(node)) {
      const isBranch = node.type === 'IfStatement' && child !== node.test;
      if (LOOP.test(node.type) && child === node.body) this.loopBody(node);
      else if (isBranch) this.block(child, node, '', '');
      else if (/^(BlockStatement|StaticBlock|SwitchCase)$/.test(node.type) && child !== node.test)
        this.statement(child, node);
      else this.visit(child, node);
    }
  }

  // Statements

  /** @type {(node: any, parent: any) => void} */
  statement(node, parent) {
    if (!IDLE.test(node.type)) this.add(node.start, `;$evsim.at(${this.place(node.start)});`);
    let inner = node;
    while (inner.type === 'LabeledStatement') inner = inner.body;
    if (inner.await) this.around(node, parent, 'try{', '}finally{$evsim.back($frame)}');
    else this.visit(node, parent);
  }

  /** @type {(node: any, parent: any, before: string, after: string) => void} */
  block(node, parent, before, after) {
    this.add(node.start, `{${before}`);
    this.statement(node, parent);
    this.add(node.end, `${after}}`);
  }

  /** @param {any} loop */
  loopBody(loop) {
    const place = this.place(loop.start);
    if (!loop.await) return this.block(loop.body, loop, `$evsim.loop(${place});`, '');
    const pause = `$evsim.away($frame,${place},"for await")`;
    this.block(
      loop.body,
      loop,
      '$evsim.back($frame);let $again;try{',
      `;$again=true}finally{$frame.mayLeaveLoop=!$again;${pause}}`,
    );
  }

  /** @param {any} node */
  ForOfStatement(node) {
    if (!node.await) return this.children(node);
    this.visit(node.left, node);
    this.around(node.right, node, `$evsim.away($frame,${this.pauseAt(node)},"for await",`, ')');
    this.loopBody(node);
  }

  /** @param {any} node */
  TryStatement(node) {
    this.tried.push({ start: node.block.start, end: node.block.end });
    this.visit(node.block, node);
    if (node.handler) {
      const { param, body } = node.handler;
      if (param) this.visit(param, node.handler);
      const isNamed = param?.type === 'Identifier';
      this.add(
        body.start + 1,
        isNamed ? `$evsim.caught($frame,${param.name});` : '$evsim.back($frame);',
      );
      this.visit(body, node.handler);
    }
    if (!node.finalizer) return;
    this.add(node.finalizer.start + 1, '$evsim.back($frame);');
    this.visit(node.finalizer, node);
  }

  /** @param {any} node */
  ReturnStatement(node) {
    const { isAsync, isGenerator } = this.scope;
    if (!node.argument || !isAsync || isGenerator) return this.children(node);
    this.around(node.argument, node, ` $evsim.returns($frame,${this.place(node.start)},(`, '))');
  }

  /** @param {any} node */
  ThrowStatement(node) {
    this.around(node.argument, node, ` $evsim.throws(${this.place(node.start)},(`, '))');
  }

  /** @param {any} node */
  VariableDeclaration(node) {
    if (node.kind.endsWith('using'))
      throw Object.assign(new SyntaxError('`using` is not modelled'), {
        pos: node.start,
        isRefusal: true,
      });
    this.children(node);
  }

  /** @param {any} node */
  ClassDeclaration(node) {
    this.className = node.id?.name;
    this.children(node);
    this.add(node.end - 1, `/*#${this.place(node.start, node.end)}*/`);
  }

  /** @param {any} node */
  ClassExpression(node) {
    this.ClassDeclaration(node);
  }

  // Functions

  /**
   * Wraps the statements of a function or a file in the hooks for its call.
   * @type {(holder: any, call: { start: number, end: number, entry: string, last: number, parameters?: any[] }, prologue?: () => string) => void}
   */
  body(holder, { start, end, entry, last }, prologue = () => '') {
    const statements = holder.body.filter((/** @type {any} */ it) => it.directive === undefined);
    // In the `try` block a function is hoisted only as far as that, where it may clash with a `var`.
    const { clashing } = hoistedIn(statements);
    clashing.forEach((it, i) => this.scope.renamed.set(it, `$function${i}`));
    const hoisted = clashing.map(
      ({ id }, i) => `var ${id.name}=$evsim.named($function${i},"${id.name}");`,
    );
    const directive = holder.body[holder.body.length - statements.length - 1];
    this.add(
      directive?.end ?? start,
      `;const $frame=${entry};try{${hoisted.join('')}${prologue()}`,
    );
    for (const statement of statements) this.statement(statement, holder);
    this.add(end, `\n${closing(last)}`);
  }

  /** @type {(node: any, parent: any) => void} */
  function(node, parent) {
    const outer = this.scope;
    const isMethod =
      parent.value === node && (parent.method || parent.kind !== 'init') && parent.key;
    const place = this.place(
      isMethod && parent.type !== 'PropertyDefinition' ? parent.start : node.start,
      node.end,
    );
    const name = parent.kind === 'constructor' ? (this.className ?? '') : nameOf(node, parent);
    const entry = `$evsim.enter(${place},${JSON.stringify(name)}${node.async && !node.generator ? ',true' : ''})`;
    if (outer.renamed.has(node))
      this.code.update(node.id.start, node.id.end, String(outer.renamed.get(node)));
    this.scope = { isAsync: node.async, isGenerator: node.generator, renamed: new Map() };
    for (const parameter of node.params) this.visit(parameter, node);
    const { start, end } = node.body;
    if (node.expression) {
      const last = this.place(start);
      const result = node.async ? `$evsim.returns($frame,${last},` : '(';
      this.around(
        node.body,
        node,
        `{const $frame=${entry};try{return ${result}`,
        `)${closing(last)}/*#${place}*/}`,
      );
    } else {
      this.body(node.body, { start: start + 1, end: end - 1, entry, last: this.place(end - 1) });
      this.add(end - 1, `/*#${place}*/`);
    }
    this.scope = outer;
  }

  // Expressions

  /** @param {any} node */
  pauseAt(node) {
    const place = this.place(node.start);
    if (this.scope.isTop) this.awaitsAt ||= place;
    return place;
  }

  /** @type {(node: any, kind: string) => void} */
  pause(node, kind) {
    const away = ` $evsim.away($frame,${this.pauseAt(node)},"${kind}"`;
    this.add(node.start, '$evsim.back($frame,');
    if (node.argument) this.around(node.argument, node, `${away},`, '))');
    // A bracket on the next line would otherwise call the result.
    else
      this.add(
        node.end,
        `${away}))${/^\s*\n\s*[^\s,:)\]}]/.test(this.text.slice(node.end, node.end + 200)) ? ';' : ''}`,
      );
  }

  /** @param {any} node */
  AwaitExpression(node) {
    this.pause(node, 'await');
  }

  /** @param {any} node */
  YieldExpression(node) {
    this.pause(node, this.scope.isAsync ? 'yield' : '');
  }

  /** The place is noted by the last argument, since the others may make calls of their own. @type {(node: any, parent: any) => void} */
  CallExpression(node, parent) {
    const callee = unwrapped(node.callee);
    const named = callee.type === 'MemberExpression' && !callee.computed ? callee.property : callee;
    const isNamed = /Identifier$|^Super$/.test(named.type);
    const place = this.place(isNamed ? named.start : node.start);
    const isKept =
      node.type === 'CallExpression' &&
      (KEEPS.test(parent.type) || parent.arguments?.includes(node));
    if (isKept) this.add(node.start, ` $evsim.got(${place},`);
    if (node.type === 'NewExpression' && callee.name === 'Promise')
      this.around(node.callee, node, '($evsim.watched(', '))');
    else this.visit(node.callee, node);
    for (const argument of node.arguments.slice(0, -1)) this.visit(argument, node);
    const last = node.arguments.at(-1);
    if (last)
      this.around(
        last.type === 'SpreadElement' ? last.argument : last,
        node,
        `$evsim.at(${place},`,
        ')',
      );
    else if (node.callee.end < node.end) this.add(node.end - 1, `...$evsim.none(${place})`);
    if (isKept) this.add(node.end, named.name === 'map' ? ',true)' : ')');
  }

  /** @type {(node: any, parent: any) => void} */
  NewExpression(node, parent) {
    this.CallExpression(node, parent);
  }

  /** A setter may call the host. @param {any} node */
  AssignmentExpression(node) {
    if (node.left.type !== 'MemberExpression') return this.children(node);
    this.visit(node.left, node);
    this.around(node.right, node, `$evsim.at(${this.place(node.left.property.start)},`, ')');
  }

  /** A member that is not modelled may still be asked for its type. @param {any} node */
  UnaryExpression(node) {
    const operand = unwrapped(unwrapped(node.argument).expression ?? node.argument);
    const { name } =
      operand.type === 'MemberExpression' && !operand.computed ? operand.property : operand;
    if (node.operator !== 'typeof' || name === undefined) return this.children(node);
    this.add(node.start, `$evsim.told(($evsim.asks(${JSON.stringify(name)}),`);
    this.children(node);
    this.add(node.end, '))');
  }

  /** A package that is made for bundlers counts on them to fill this in. @param {any} node */
  MemberExpression(node) {
    if (this.isBundled && this.text.slice(node.start, node.end) === 'process.env.NODE_ENV')
      this.code.update(node.start, node.object.end, '(globalThis.process?.env??{})');
    else this.children(node);
  }

  /** @param {any} node */
  ImportExpression(node) {
    this.code.update(
      node.start,
      node.start + 'import'.length,
      `$evsim.at(${this.place(node.start)},$evsim.refuse("\`import()\`"))`,
    );
    this.children(node);
  }

  /** @param {any} node */
  MetaProperty(node) {
    if (node.meta.name === 'import') this.code.update(node.start, node.end, '$module.meta');
  }

  /** @param {any} node */
  ImportDeclaration(node) {
    this.face.take(node);
  }

  /** @param {any} node */
  ExportAllDeclaration(node) {
    this.face.take(node);
  }

  /** @param {any} node */
  ExportNamedDeclaration(node) {
    this.ExportDefaultDeclaration(node);
  }

  /** @param {any} node */
  ExportDefaultDeclaration(node) {
    this.face.take(node);
    if (node.declaration) this.visit(node.declaration, node);
    this.add(node.end, ';');
  }
}

/** @param {number} place Of a function's end. */
const closing = (place) =>
  `}catch($error){return $evsim.threw($frame,$error)}finally{$evsim.leave($frame,${place})}`;

/** What makes a classic script's top-level names members of the global object. @param {any[]} statements */
function exposing(statements) {
  const { variables, functions } = hoistedIn(statements);
  return [...new Set([...functions, ...variables])]
    .map(
      (name) =>
        `$module.expose("${name}",${!functions.has(name)},()=>${name},($value)=>{${name}=$value});`,
    )
    .join('');
}

/**
 * Throws a SyntaxError, whose `pos` says where.
 * @param {string} text
 * @param {string} format One of FORMATS in ../kernel/loader.js.
 * @param {Placer} place
 * @param {boolean} isBundled Whether it is of a package.
 * @returns {Facts & { code: string, tried?: { start: number, end: number }[] }} The code is a function of the hooks and of what the loader gives.
 */
function instrument(text, format, place, isBundled) {
  const source = text.replace(/^#!/, '//');
  /** @type {any} */
  const program = parseAs(source, format);
  const it = new Instrumenter(source, place, isBundled);
  const wrapped = (/** @type {string} */ rest) => `(function($evsim,$module){${rest}\n})`;
  if (format === 'function') {
    const [{ expression }, ...more] = program.body;
    if (more.length > 0 || !isFunction(expression.expression ?? {}))
      throw new SyntaxError('Unexpected token');
    it.visit(expression, program);
    return { code: wrapped(`return ${it.code}`) };
  }
  const call = {
    start: 0,
    end: source.length,
    entry: `$evsim.enter(${place(0)},"",$awaits)`,
    last: place(source.trimEnd().length - 1),
  };
  it.body(program, call, () =>
    format === 'script'
      ? exposing(program.body)
      : format === 'module'
        ? ModuleFace.providing(program.body)
        : '',
  );
  const {
    awaitsAt,
    face: { requests },
  } = it;
  const head = {
    script: 'function(){',
    commonjs: 'function(exports,require,module,__filename,__dirname){',
    module: `${awaitsAt ? 'async ' : ''}function(){"use strict";`,
  }[format];
  const scope = requests.length > 0 ? 'with($module.imports)' : '';
  return {
    code: wrapped(`const $awaits=${awaitsAt > 0};${scope}return ${head}${it.code}}`),
    requests,
    awaitsAt,
    tried: it.tried,
  };
}

module.exports = { instrument };
