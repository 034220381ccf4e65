// The thread pool of a script whose files are in memory: trips.js over the host's calls.
'use strict';

const trips = require('./trips');
const { refuseUse } = require('../unmodelled');

/**
 * @typedef {object} Touch
 * @property {number} uses As in src/host/calls.h.
 * @property {string} path
 * @property {string} [to] Where it moves the file.
 * @property {number} [covers] The uses of all the calls of the trip that it begins.
 */
/** @typedef {import('./trips').Call & Touch} Call */
/** @typedef {import('./trips').Steps<Call>} Steps */
/** @typedef {{ where: CallSite, shown?: Shown }} Site */

/** @type {import('./trips').Pool<Call, Site>} */
const pool = {
  giveWay: ({ where }, { uses, path, to = '' }) => host.giveWay(...where, uses, path, to),
  trip: ({ where, shown }, { uses, covers = uses, path, to = '', isLast }, run, mark) =>
    host.trip(run, isLast ? shown : undefined, ...where, covers | mark, path, to),
  watchBuffers: (look) => host.watchBuffers(look),
  missedChanges: ({ where }, changes) => host.missedChanges(...where, changes),
  areEqual: (bytes, others) => host.areEqual(bytes, others),
  refuse: refuseUse,
  loans: new Set(),
};

/** @type {(name: string, steps: Steps, callback: Callback, shown?: Shown) => void} */
const inPool = (name, steps, callback, shown) =>
  trips.inPool(pool, { where: [name, ...host.here()], shown }, steps, callback);

/** @param {string} name @param {Steps} steps */
const atOnce = (name, steps) => trips.atOnce(pool, { where: [name, ...host.here()] }, steps);

module.exports = { atOnce, inPool };
