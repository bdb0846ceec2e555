const { lazyExports } = require('../internal/lazy.js');

/** @typedef {((...args: any[]) => unknown) & {listener?: Function}} Listener */
/** @typedef {string | symbol} EventName */

const errorMonitor = Symbol('events.errorMonitor');

/**
 * Listeners by event, in the shape that libraries which reach into `_events` expect: one function,
 * or an array of several.
 * @param {any} emitter
 * @returns {Record<EventName, Listener | Listener[] | undefined>}
 */
function eventsOf(emitter) {
  if (!Object.hasOwn(emitter, '_events') || !emitter._events) emitter._events = Object.create(null);
  return emitter._events;
}

/**
 * A copy, so that listeners may add and remove listeners.
 * @param {any} emitter
 * @param {EventName} name
 * @returns {Listener[]}
 */
function listenersOf(emitter, name) {
  const entry = emitter._events?.[name];
  if (entry === undefined) return [];
  return typeof entry === 'function' ? [entry] : entry.slice();
}

/** @param {object} emitter @param {EventName} name @param {Listener[]} listeners */
function store(emitter, name, listeners) {
  if (listeners.length === 0) delete eventsOf(emitter)[name];
  else eventsOf(emitter)[name] = listeners.length === 1 ? listeners[0] : listeners;
}

/** @param {unknown} listener */
function requireListener(listener) {
  if (typeof listener !== 'function')
    throw require('../internal/errors.js').invalidType('listener', 'function', listener);
}

/** @param {Emitter} emitter @param {EventName} name @param {Listener} listener @param {boolean} first */
function add(emitter, name, listener, first) {
  requireListener(listener);
  if (eventsOf(emitter).newListener) emitter.emit('newListener', name, listener.listener ?? listener);
  const others = listenersOf(emitter, name);
  store(emitter, name, first ? [listener, ...others] : [...others, listener]);
}

/** @param {Emitter} emitter @param {EventName} name @param {Listener} listener */
function onlyOnce(emitter, name, listener) {
  requireListener(listener);
  let fired = false;
  /** @param {unknown[]} args */
  function wrapper(...args) {
    if (fired) return undefined;
    fired = true;
    emitter.removeListener(name, wrapper);
    return listener.apply(emitter, args);
  }
  return Object.assign(wrapper, { listener });
}

class Emitter {
  /** @param {EventName} name @param {Listener} listener */
  on(name, listener) {
    add(this, name, listener, false);
    return this;
  }

  /** @param {EventName} name @param {Listener} listener */
  prependListener(name, listener) {
    add(this, name, listener, true);
    return this;
  }

  /** @param {EventName} name @param {Listener} listener */
  once(name, listener) {
    return this.on(name, onlyOnce(this, name, listener));
  }

  /** @param {EventName} name @param {Listener} listener */
  prependOnceListener(name, listener) {
    return this.prependListener(name, onlyOnce(this, name, listener));
  }

  /** @param {EventName} name @param {Listener} listener */
  removeListener(name, listener) {
    requireListener(listener);
    const listeners = listenersOf(this, name);
    const index = listeners.findLastIndex((each) => each === listener || each.listener === listener);
    if (index >= 0) {
      store(this, name, listeners.toSpliced(index, 1));
      if (eventsOf(this).removeListener) this.emit('removeListener', name, listener.listener ?? listener);
    }
    return this;
  }

  /** @param {EventName} [name] */
  removeAllListeners(name) {
    for (const each of name === undefined ? this.eventNames() : [name]) {
      for (const listener of listenersOf(this, each).reverse())
        Emitter.prototype.removeListener.call(this, each, listener);
    }
    return this;
  }

  /** @param {EventName} name @param {any[]} args */
  emit(name, ...args) {
    const listeners = listenersOf(this, name);
    if (name === 'error') {
      for (const monitor of listenersOf(this, errorMonitor)) monitor.apply(this, args);
      if (listeners.length === 0) throw args[0] instanceof Error ? args[0] : unhandledError(args[0]);
    }
    for (let i = 0; i < listeners.length; i++) listeners[i].apply(this, args);
    return listeners.length > 0;
  }

  /** @param {EventName} name */
  listeners(name) {
    return listenersOf(this, name).map((listener) => listener.listener ?? listener);
  }

  /** @param {EventName} name */
  rawListeners(name) {
    return listenersOf(this, name);
  }

  /** @param {EventName} name */
  listenerCount(name) {
    return listenersOf(this, name).length;
  }

  eventNames() {
    return Reflect.ownKeys(eventsOf(this));
  }

  /**
   * The limit is kept, but passing it prints no warning.
   * @param {number} limit
   */
  setMaxListeners(limit) {
    this._maxListeners = limit;
    return this;
  }

  /** @returns {number} */
  getMaxListeners() {
    return this._maxListeners ?? EventEmitter.defaultMaxListeners;
  }
}

/** @param {unknown} context */
function unhandledError(context) {
  const message = `Unhandled error. (${require('../internal/inspect.js').inspect(context)})`;
  return Object.assign(new Error(message), { code: 'ERR_UNHANDLED_ERROR', context });
}

/**
 * A plain function with enumerable methods, because older code calls it without `new` and copies
 * its prototype.
 * @type {typeof Emitter & Record<string, any>}
 */
const EventEmitter = /** @type {any} */ (
  /** @this {object} */
  function EventEmitter() {
    eventsOf(this);
  }
);

for (const name of Object.getOwnPropertyNames(Emitter.prototype)) {
  if (name !== 'constructor') Reflect.set(EventEmitter.prototype, name, Reflect.get(Emitter.prototype, name));
}
Object.assign(EventEmitter.prototype, { addListener: Emitter.prototype.on, off: Emitter.prototype.removeListener });

/** @param {any} source @returns {number} */
function getMaxListeners(source) {
  return source.getMaxListeners?.() ?? statics.defaultMaxListeners;
}

/** @param {number} limit @param {any[]} sources */
function setMaxListeners(limit, ...sources) {
  if (sources.length === 0) statics.defaultMaxListeners = limit;
  for (const source of sources) source.setMaxListeners?.(limit);
}

const statics = Object.assign(EventEmitter, {
  EventEmitter,
  errorMonitor,
  captureRejections: false,
  captureRejectionSymbol: Symbol.for('nodejs.rejection'),
  defaultMaxListeners: 10,
  usingDomains: false,
  /** @param {Emitter} emitter @param {EventName} name */
  listenerCount: (emitter, name) => listenersOf(emitter, name).length,
  getMaxListeners,
  setMaxListeners,
  ...lazyExports(() => require('../internal/event-helpers.js'), 'once', 'on', 'addAbortListener', 'getEventListeners'),
});

module.exports = EventEmitter;
