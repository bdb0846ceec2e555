const EventEmitter = require('../../node/events.js');
const fs = require('./sync.js');
const path = require('../../node/path.js');
const { Stats } = require('./stats.js');
const { Hold, nextTick, whenSettled } = require('../loop.js');
const { checkObject, checkType } = require('../validate.js');
const { encodedName, optionsOf, pathText, withPath } = require('./calls.js');

/** @typedef {import('./calls.js').PathLike} PathLike */

class FSWatcher extends EventEmitter {
  #hold = new Hold();
  #watch;
  #closed = false;
  #encoding;

  /** @param {PathLike} file @param {Record<string, any>} options */
  constructor(file, { recursive = false, persistent = true, signal, encoding }) {
    super();
    checkType(recursive ?? false, 'options.recursive', 'boolean');
    checkType(persistent ?? true, 'options.persistent', 'boolean');
    this.#encoding = encoding;
    this.#watch = withPath('watch', file, (target) => binding('files').watch(target, recursive));
    this.#hold.setReferenced(persistent);
    this.#hold.setActive(true);
    if (signal?.aborted) nextTick(() => this.close());
    signal?.addEventListener('abort', () => this.close(), { once: true });
    this.#awaitChanges();
  }

  #awaitChanges() {
    whenSettled(
      this.#watch.next(),
      (changes) => {
        if (changes !== null) this.#awaitChanges();
        for (const { type, name } of changes ?? [])
          if (!this.#closed) this.emit('change', type, encodedName(name, this.#encoding));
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

/** The form of `watch` in fs.promises. @param {PathLike} file @param {Record<string, any>} [options] */
async function* changes(file, options = {}) {
  const watcher = watch(file, checkObject(options, 'options'));
  try {
    for await (const [eventType, filename] of EventEmitter.on(watcher, 'change', { signal: options.signal }))
      yield { eventType, filename };
  } finally {
    watcher.close();
  }
}

/** Polls a file's times and size. */
class StatWatcher extends EventEmitter {
  #stopped = false;

  /** @param {string} file @param {Record<string, any>} options */
  constructor(file, { interval = 5007, persistent = true, bigint = false }) {
    super();
    const absent = () => Object.assign(new Stats(Array(12).fill(0), bigint), { blksize: bigint ? 0n : 0 });
    const look = () => (fs.existsSync(file) && fs.statSync(file, { throwIfNoEntry: false, bigint })) || absent();
    let previous = look();
    // As in Node, a file that is missing at the start is reported once.
    if (!previous.ino) nextTick(() => this.emit('change', absent(), absent()));
    this.timer = setInterval(() => {
      const [before, now] = [previous, look()];
      previous = now;
      if (now.mtimeMs !== before.mtimeMs || now.size !== before.size || now.ino !== before.ino)
        this.emit('change', now, before);
    }, interval);
    if (!persistent) this.unref();
  }

  stop() {
    if (this.#stopped) return;
    this.#stopped = true;
    clearInterval(this.timer);
    nextTick(() => this.emit('stop'));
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
  const listener = checkType(rest.pop(), 'listener', 'function');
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
    watcher.removeAllListeners('change').stop();
    polled.delete(target);
  }
}

module.exports = { changes, unwatchFile, watch, watchFile };
