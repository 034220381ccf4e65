// Files as the loader sees them: the real ones, under whatever this run has written with `fs`.
'use strict';

const { project, working = project } = host.paths();

const disk = {
  /** What relative paths start from. */
  working,

  /**
   * `fs` replaces it. Null is a file that the run has removed, and undefined one that it has not touched.
   * @type {(path: string) => Uint8Array | null | undefined}
   */
  overlay: () => undefined,

  /**
   * `fs` replaces this too. It lets work in the thread pool change the file first.
   * @type {(path: string) => void}
   */
  beforeLook() {},

  /**
   * The real path of a file that is no folder.
   * @param {string} path
   */
  find(path) {
    disk.beforeLook(path);
    const bytes = disk.overlay(path);
    if (bytes !== undefined) return bytes ? path : undefined;
    const facts = host.stat(path);
    return typeof facts === 'string' || facts.isFolder ? undefined : facts.path;
  },

  /** @param {string} path */
  text(path) {
    disk.beforeLook(path);
    const written = disk.overlay(path);
    if (written === null) return undefined;
    const bytes = written ? new Uint8Array(written).buffer : host.read(path);
    return typeof bytes === 'string' ? undefined : host.decode(bytes).replace(/^\uFEFF/, '');
  },
};

module.exports = disk;
