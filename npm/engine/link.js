// Joins an engine and a guest that share a thread. Whenever the guest waits for an order, even from
// within the user's code, the engine runs until it waits for the guest.
'use strict';

/** Bytes on their way. */
class Queue {
  #bytes = new Uint8Array(1 << 12);
  #start = 0;
  #end = 0;

  get isEmpty() {
    return this.#start === this.#end;
  }

  /** @param {Uint8Array} more */
  put(more) {
    if (this.isEmpty) this.#start = this.#end = 0;
    if (this.#end + more.length > this.#bytes.length) {
      const larger = new Uint8Array(2 * (this.#end + more.length));
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    this.#bytes.set(more, this.#end);
    this.#end += more.length;
  }

  /** They are lent until the next `put`. */
  take(most = Infinity) {
    const start = this.#start;
    this.#start = Math.min(this.#end, start + most);
    return this.#bytes.subarray(start, this.#start);
  }
}

class Link {
  #orders = new Queue();
  #replies = new Queue();
  #isPausing = false;
  #engine;

  /** @param {Pick<import('./engine.js').Engine, 'isSuspended' | 'resume'>} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /** The engine's end. @type {import('./engine.js').Channel} */
  channel = {
    send: (bytes) => this.#orders.put(bytes),
    receive: (ms, most) => {
      if (!this.#replies.isEmpty) return this.#replies.take(most);
      // An engine that waits for no time only offers the thread's loop a turn.
      this.#isPausing = ms === 0 && !this.#isPausing;
      return ms === 0 && !this.#isPausing ? 'silent' : 'suspend';
    },
    stop() {},
  };

  /** The guest's end takes a reply. @param {Uint8Array} bytes */
  write(bytes) {
    this.#replies.put(bytes);
  }

  /**
   * The guest's end waits for orders, which are lent until it next does. It is `closed` once the
   * engine has ended, and `silent` if the loop should have a turn and `ms` allows for that.
   * @param {number} ms
   * @returns {Uint8Array | 'silent' | 'closed'}
   */
  read(ms) {
    while (this.#orders.isEmpty) {
      if (!this.#engine.isSuspended) return 'closed';
      this.#engine.resume();
      if (this.#orders.isEmpty && this.#engine.isSuspended && ms !== Infinity) return 'silent';
    }
    return this.#orders.take();
  }
}

module.exports = { Link };
