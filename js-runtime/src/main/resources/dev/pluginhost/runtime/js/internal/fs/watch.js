const EventEmitter = require('../../node/events.js');
const fs = require('./sync.js');
const path = require('../../node/path.js');
const { Stats } = require('./stats.js');
const { Hold, nextTick, whenSettled } = require('../loop.js');
const { optionsOf, pathText, withPath } = require('./calls.js');

/** @typedef {import('./calls.js').PathLike} PathLike */

class FSWatcher extends EventEmitter {
  #hold = new Hold();
  #watch;
  #closed = false;

  /** @param {PathLike} file @param {Record<string, any>} options */
  constructor(file, { recursive = false, persistent = true, signal }) {
    super();
    this.#watch = withPath('watch', file, (target) => binding('files').watch(target, recursive));
    this.#hold.setReferenced(persistent);
    this.#hold.setActive(true);
    signal?.addEventListener('abort', () => this.close(), { once: true });
    this.#awaitChanges();
  }

  #awaitChanges() {
    whenSettled(
      this.#watch.next(),
      (changes) => {
        if (changes !== null) this.#awaitChanges();
        for (const { type, name } of changes ?? []) if (!this.#closed) this.emit('change', type, name);
      },
      (error) => this.emit('error', error),
    );
  }

  close() {
    if (this.#closed) return;
    this.#closed = true;
    this.#watch.close();
    this.#hold.setActive(false);
    nextTick(() => this.emit('close'));
  }

  ref() {
    this.#hold.setReferenced(true);
    return this;
  }

  unref() {
    this.#hold.setReferenced(false);
    return this;
  }
}

/** @param {PathLike} file @param {any[]} rest options, a listener, or both */
function watch(file, ...rest) {
  const listener = typeof rest.at(-1) === 'function' ? rest.pop() : undefined;
  const watcher = new FSWatcher(file, optionsOf(rest[0]));
  return listener ? watcher.on('change', listener) : watcher;
}

/** Polls a file's times and size. */
class StatWatcher extends EventEmitter {
  /** @param {string} file @param {Record<string, any>} options */
  constructor(file, { interval = 5007, persistent = true }) {
    super();
    const look = () => fs.statSync(file, { throwIfNoEntry: false }) ?? new Stats(Array(12).fill(0));
    let previous = look();
    this.timer = setInterval(() => {
      const [before, now] = [previous, look()];
      previous = now;
      if (now.mtimeMs !== before.mtimeMs || now.size !== before.size || now.ino !== before.ino)
        this.emit('change', now, before);
    }, interval);
    if (!persistent) this.unref();
  }

  ref() {
    this.timer.ref();
    return this;
  }

  unref() {
    this.timer.unref();
    return this;
  }
}

/** @type {Map<string, StatWatcher>} */
const polled = new Map();

/** @param {PathLike} file @param {any[]} rest options, if any, and a listener */
function watchFile(file, ...rest) {
  const target = path.resolve(pathText(file));
  const listener = rest.pop();
  const watcher = polled.get(target) ?? new StatWatcher(target, optionsOf(rest[0]));
  polled.set(target, watcher);
  return watcher.on('change', listener);
}

/** @param {PathLike} file @param {() => void} [listener] */
function unwatchFile(file, listener) {
  const target = path.resolve(pathText(file));
  const watcher = polled.get(target);
  if (listener) watcher?.removeListener('change', listener);
  if (watcher && (!listener || watcher.listenerCount('change') === 0)) {
    clearInterval(watcher.timer);
    polled.delete(target);
  }
}

module.exports = { unwatchFile, watch, watchFile };
