// Asks evsim what it makes of each member that a real runtime has.
'use strict';
const vm = require('node:vm');
const { SAMPLES } = require('../../tools/surface/walk');
const { fileWith, printed } = require('../harness/evsim');

/** QuickJS's own. Its members must be there, but it is not for evsim to test them. */
const LANGUAGE = new Set([
  ...vm.runInNewContext('Object.getOwnPropertyNames(globalThis)'),
  'Float16Array',
  'Iterator',
]);
LANGUAGE.delete('console');

/** Objects of classes whose members are, in evsim, fields of each instance. */
const INSTANCES = {
  'AbortController.prototype': 'new AbortController()',
  'Document.prototype': 'document',
  'Element.prototype': 'Object.setPrototypeOf(document.createElement("p"), Element.prototype)',
  'HTMLElement.prototype': 'document.createElement("p")',
  'MutationRecord.prototype': `((observer, node) => {
    observer.observe(node, { attributes: true });
    node.id = 'a';
    return observer.takeRecords()[0];
  })(new MutationObserver(() => {}), document.createElement('p'))`,
  'DOMException.prototype': 'new DOMException()',
  'MessageChannel.prototype': 'new MessageChannel()',
  'Module.prototype': 'module',
  require: 'require',
};

/** Runs inside evsim. A member is `missing`, `withheld`, or else offered, and has a type. */
function states(real, samples, require, module) {
  function find(object, key) {
    for (let level = object; level; level = Object.getPrototypeOf(level)) {
      const found = Object.getOwnPropertyDescriptor(level, key);
      if (found) return found;
    }
  }
  const isWithheld = (found) => found?.get !== undefined && found.get === found.set;
  function reach(owner) {
    if (samples[owner])
      return Function('require', 'module', `return ${samples[owner]}`)(require, module);
    const [first, ...rest] = owner.split('.');
    let object = first.startsWith('node:') ? require(first) : globalThis;
    for (const key of first.startsWith('node:') ? rest : [first, ...rest])
      object = object && !isWithheld(find(object, key)) ? object[key] : undefined;
    return object;
  }
  const result = {};
  for (const [owner, members] of Object.entries(real)) {
    const object = reach(owner);
    // If it is withheld or missing, its own owner says so.
    if (object === undefined) continue;
    for (const name of Object.keys(members)) {
      const key = name.startsWith('@@') ? Symbol[name.slice(2)] : name;
      const found = find(object, key);
      const type = () =>
        key === Symbol.toStringTag ? `=${object[key]}` : found.get ? 'any' : typeof found.value;
      result[`${owner} ${name}`] = !found ? 'missing' : isWithheld(found) ? 'withheld' : type();
    }
  }
  return result;
}

/** By "OWNER NAME", the state of each member of `real` that a script can reach. */
function survey(host, real) {
  const isNode = host === 'node';
  const owners = { ...real };
  delete owners.modules;
  delete owners.bareModules;
  const samples = { ...SAMPLES[isNode ? 'node' : 'browser'], ...INSTANCES };
  const args = `${JSON.stringify(owners)}, ${JSON.stringify(samples)}${isNode ? ', require, module' : ''}`;
  const file = fileWith('survey.js', `console.log('%s', JSON.stringify((${states})(${args})))`);
  return JSON.parse(printed(['run', '--host', host, file]));
}

module.exports = { LANGUAGE, survey };
