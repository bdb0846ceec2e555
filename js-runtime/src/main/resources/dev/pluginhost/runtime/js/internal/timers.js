const { Hold, task } = require('./loop.js');

const realm = binding('realm');
const LONGEST_DELAY = 2 ** 31 - 1;

/**
 * The timers whose number a script has taken, and may pass to clearTimeout.
 * @type {Map<number, Timeout>}
 */
const byNumber = new Map();
let lastId = 0;

class Scheduled {
  /** @protected */
  _hold = new Hold();

  ref() {
    this._hold.setReferenced(true);
    return this;
  }

  unref() {
    this._hold.setReferenced(false);
    return this;
  }

  hasRef() {
    return this._hold.referenced;
  }
}

class Timeout extends Scheduled {
  #id = ++lastId;
  #delay;
  #task;
  #cleared = false;

  /** @param {Function} callback @param {unknown} delay @param {unknown[]} args @param {boolean} repeats */
  constructor(callback, delay, args, repeats) {
    super();
    requireFunction(callback);
    const millis = Math.trunc(Number(delay));
    this.#delay = millis >= 1 && millis <= LONGEST_DELAY ? millis : 1;
    this.#task = task(() => {
      if (repeats) this.refresh();
      else this.#end();
      callback.apply(this, args);
    });
    this.refresh();
  }

  refresh() {
    if (!this.#cleared) {
      this._hold.setActive(true);
      realm.startTimer(this.#id, this.#delay, this.#task);
    }
    return this;
  }

  close() {
    this.#cleared = true;
    realm.stopTimer(this.#id);
    this.#end();
    return this;
  }

  #end() {
    this._hold.setActive(false);
    byNumber.delete(this.#id);
  }

  [Symbol.toPrimitive]() {
    if (!this.#cleared) byNumber.set(this.#id, this);
    return this.#id;
  }

  [Symbol.dispose]() {
    this.close();
  }
}

class Immediate extends Scheduled {
  #cleared = false;

  /** @param {Function} callback @param {unknown[]} args */
  constructor(callback, args) {
    super();
    requireFunction(callback);
    realm.post(task(() => this.#cleared || callback.apply(this, args)));
  }

  [Symbol.dispose]() {
    this.#cleared = true;
  }
}

/** @param {unknown} callback */
function requireFunction(callback) {
  if (typeof callback !== 'function') throw require('./errors.js').invalidType('callback', 'function', callback);
}

/** @param {Function} callback @param {number} [delay] @param {unknown[]} args */
function setTimeout(callback, delay, ...args) {
  return new Timeout(callback, delay, args, false);
}

/** @param {Function} callback @param {number} [delay] @param {unknown[]} args */
function setInterval(callback, delay, ...args) {
  return new Timeout(callback, delay, args, true);
}

/** @param {Function} callback @param {unknown[]} args */
function setImmediate(callback, ...args) {
  return new Immediate(callback, args);
}

/** @param {unknown} timer */
function clearTimeout(timer) {
  if (timer instanceof Timeout) timer.close();
  else if (typeof timer === 'number' || typeof timer === 'string') byNumber.get(Number(timer))?.close();
}

/** @param {unknown} immediate */
function clearImmediate(immediate) {
  if (immediate instanceof Immediate) immediate[Symbol.dispose]();
}

module.exports = { setTimeout, setInterval, setImmediate, clearTimeout, clearInterval: clearTimeout, clearImmediate };
