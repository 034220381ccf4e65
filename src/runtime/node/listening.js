// What Node's emitters share with its EventTargets and with `process`.
'use strict';

module.exports = {
  /** More listeners than this for one event get a warning. */
  usualLimit: 10,
  /** A method that is told when an emitter's listeners change, and the name of one that is added. */
  CHANGED: Symbol('changed'),
};
