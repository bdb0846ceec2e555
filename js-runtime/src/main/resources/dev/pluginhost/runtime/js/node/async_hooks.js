const { Snapshot, Variable } = require('../internal/loop.js');

class AsyncLocalStorage {
  /** Holds a box, because `enterWith` changes the value of a scope that has already begun. */
  #variable = new Variable();
  /** @type {{store: unknown}} */
  #outermost = { store: undefined };

  /** @param {Function} callback */
  static bind(callback) {
    return AsyncResource.bind(callback);
  }

  static snapshot() {
    const snapshot = new Snapshot();
    return (/** @type {Function} */ callback, /** @type {unknown[]} */ ...args) => snapshot.run(callback, ...args);
  }

  getStore() {
    return (this.#variable.get() ?? this.#outermost).store;
  }

  /** @param {unknown} store @param {Function} callback @param {unknown[]} args */
  run(store, callback, ...args) {
    return this.#variable.run({ store }, callback, ...args);
  }

  /** @param {Function} callback @param {unknown[]} args */
  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }

  /**
   * Unlike Node's, this changes the store of the whole enclosing `run`.
   * @param {unknown} store
   */
  enterWith(store) {
    (this.#variable.get() ?? this.#outermost).store = store;
  }

  disable() {
    this.#variable = new Variable();
    this.#outermost = { store: undefined };
  }
}

class AsyncResource {
  #snapshot = new Snapshot();

  /** @param {Function} callback @param {string} [_type] @param {unknown} [self] */
  static bind(callback, _type, self) {
    return new AsyncResource().bind(callback, self);
  }

  /** @param {Function} callback @param {unknown} [self] @param {unknown[]} args */
  runInAsyncScope(callback, self, ...args) {
    return this.#snapshot.run(() => callback.apply(self, args));
  }

  /** @param {Function} callback @param {unknown} [self] */
  bind(callback, self) {
    const snapshot = this.#snapshot;
    return /** @this {unknown} */ function (/** @type {unknown[]} */ ...args) {
      return snapshot.run(() => callback.apply(self ?? this, args));
    };
  }

  /** There are no hooks to tell. */
  emitDestroy() {
    return this;
  }
}

module.exports = { AsyncLocalStorage, AsyncResource };
