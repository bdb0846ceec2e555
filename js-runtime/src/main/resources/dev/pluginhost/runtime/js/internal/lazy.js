// Scripts are interpreted here, so a module puts off loading whatever its importer may never use.
const { EngineProxy } = require('./proxies.js');

/**
 * Defines a property whose value is computed when first read. It can be assigned like any other.
 * @param {object} target
 * @param {string} name
 * @param {() => unknown} compute
 */
function defineLazy(target, name, compute) {
  /** @this {object} @param {unknown} value */
  function set(value) {
    Reflect.defineProperty(this, name, { value, writable: true, configurable: true, enumerable: true });
    return value;
  }
  Object.defineProperty(target, name, {
    get: () => set.call(target, compute()),
    set,
    configurable: true,
    enumerable: true,
  });
}

/** @param {Function} value */
function isClass(value) {
  return Reflect.getOwnPropertyDescriptor(value, 'prototype')?.writable === false;
}

/**
 * Stands in for a class or an object until it is used. An `import` reads every export of a module,
 * so a getter would not put anything off.
 * @template {object} T
 * @param {() => T} load
 * @param {object} [shape] decides what `typeof` says
 * @returns {T}
 */
function lazyProxy(load, shape = function () {}.bind(null)) {
  /** @type {any} */
  let loaded;
  const real = () => (loaded ??= load());
  /** @type {any} */
  const proxy = new EngineProxy(shape, {
    // Many of Node's classes, such as http.Server, can also be called without `new`.
    apply: (_, self, args) =>
      isClass(real()) && !(self instanceof real())
        ? Reflect.construct(real(), args)
        : Reflect.apply(real(), self, args),
    construct: (_, args, newTarget) => Reflect.construct(real(), args, newTarget === proxy ? real() : newTarget),
    get: (_, key, receiver) => Reflect.get(real(), key, receiver === proxy ? real() : receiver),
    set: (_, key, value, receiver) => Reflect.set(real(), key, value, receiver === proxy ? real() : receiver),
    has: (_, key) => key in real(),
    ownKeys: () => Reflect.ownKeys(real()),
    getPrototypeOf: () => Reflect.getPrototypeOf(real()),
    getOwnPropertyDescriptor(_, key) {
      const descriptor = Reflect.getOwnPropertyDescriptor(real(), key);
      return descriptor && { ...descriptor, configurable: true };
    },
  });
  return proxy;
}

/**
 * Stand-ins for some of a module's functions and classes.
 * @param {() => any} load
 * @param {string[]} names
 * @returns {Record<string, any>}
 */
function lazyExports(load, ...names) {
  return Object.fromEntries(names.map((name) => [name, lazyProxy(() => load()[name])]));
}

module.exports = { defineLazy, lazyProxy, lazyExports };
