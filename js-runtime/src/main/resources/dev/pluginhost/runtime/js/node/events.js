const { lazyExports } = require('../internal/lazy.js');

/** @typedef {((...args: any[]) => unknown) & {listener?: Function}} Listener */
/** @typedef {string | symbol} EventName */

const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');
const CAPTURES = Symbol('captures rejections');
let defaultMaxListeners = 10;

const validate = () => require('../internal/validate.js');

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
  const { warned = false } = /** @type {any} */ (eventsOf(emitter)[name] ?? {});
  const others = listenersOf(emitter, name);
  const listeners = first ? [listener, ...others] : [...others, listener];
  const limit = emitter._maxListeners ?? defaultMaxListeners;
  store(emitter, name, listeners);
  if (!warned && !(limit > 0 && listeners.length > limit)) return;
  Object.assign(listeners, { warned: true });
  if (!warned) require('../internal/event-helpers.js').warnOfLeak(emitter, name, listeners.length, limit);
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
  addListener(name, listener) {
    add(this, name, listener, false);
    return this;
  }

  /** Replaced below by `addListener` itself. @param {EventName} name @param {Listener} listener */
  on(name, listener) {
    return this.addListener(name, listener);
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
      const rest = listeners.toSpliced(index, 1);
      store(
        this,
        name,
        Reflect.get(Object(eventsOf(this)[name]), 'warned') ? Object.assign(rest, { warned: true }) : rest,
      );
      if (eventsOf(this).removeListener) this.emit('removeListener', name, listener.listener ?? listener);
    }
    return this;
  }

  /** @param {EventName} [name] */
  removeAllListeners(name) {
    // Those who listen for removals go last, so that they hear of the others.
    const names =
      name === undefined
        ? [...this.eventNames().filter((each) => each !== 'removeListener'), 'removeListener']
        : [name];
    for (const each of names) {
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
      if (listeners.length === 0)
        throw args[0] instanceof Error ? args[0] : require('../internal/event-helpers.js').unhandledError(args[0]);
    }
    for (let i = 0; i < listeners.length; i++) {
      const result = listeners[i].apply(this, args);
      if (result != null && Reflect.get(this, CAPTURES)) captureRejection(this, result, name, args);
    }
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

  /** @param {EventName} name @param {Function} [listener] */
  listenerCount(name, listener) {
    const listeners = listenersOf(this, name);
    return (listener ? listeners.filter((each) => each === listener || each.listener === listener) : listeners).length;
  }

  eventNames() {
    return Reflect.ownKeys(eventsOf(this));
  }

  /** @param {number} limit */
  setMaxListeners(limit) {
    this._maxListeners = validate().checkNotNegative(limit, 'setMaxListeners');
    return this;
  }

  /** @returns {number} */
  getMaxListeners() {
    return this._maxListeners ?? defaultMaxListeners;
  }
}

/**
 * Turns the failure of an asynchronous listener into an error event.
 * @param {any} emitter
 * @param {any} result
 * @param {EventName} name
 * @param {unknown[]} args
 */
function captureRejection(emitter, result, name, args) {
  /** @param {unknown} error */
  function report(error) {
    if (emitter[captureRejectionSymbol]) return void emitter[captureRejectionSymbol](error, name, ...args);
    // A failing listener of errors must not be called for its own failure.
    emitter[CAPTURES] = false;
    try {
      emitter.emit('error', error);
    } finally {
      emitter[CAPTURES] = true;
    }
  }
  try {
    result.then?.(undefined, (/** @type {unknown} */ error) => require('../internal/loop.js').nextTick(report, error));
  } catch (error) {
    emitter.emit('error', error);
  }
}

/**
 * A plain function with enumerable methods, because older code calls it without `new` and copies
 * its prototype.
 * @type {typeof Emitter & (new (options: object) => Emitter) & Record<string, any>}
 */
const EventEmitter = /** @type {any} */ (
  /** @this {any} @param {{captureRejections?: boolean}} [options] */
  function EventEmitter(options) {
    eventsOf(this);
    if (options?.captureRejections)
      this[CAPTURES] = validate().checkType(options.captureRejections, 'options.captureRejections', 'boolean');
    else if (this[CAPTURES]) this[CAPTURES] = true;
  }
);

for (const name of Object.getOwnPropertyNames(Emitter.prototype)) {
  if (name !== 'constructor') Reflect.set(EventEmitter.prototype, name, Reflect.get(Emitter.prototype, name));
}
Object.assign(EventEmitter.prototype, { on: Emitter.prototype.addListener, off: Emitter.prototype.removeListener });

Object.assign(EventEmitter, {
  EventEmitter,
  errorMonitor,
  captureRejectionSymbol,
  usingDomains: false,
  /** @param {Emitter} emitter @param {EventName} name */
  listenerCount: (emitter, name) => listenersOf(emitter, name).length,
  /** @param {any} source @returns {number} */
  getMaxListeners: (source) => source.getMaxListeners?.() ?? source._maxListeners ?? defaultMaxListeners,
  /** @param {number} limit @param {any[]} sources */
  setMaxListeners(limit = defaultMaxListeners, ...sources) {
    validate().checkNotNegative(limit, 'setMaxListeners');
    if (sources.length === 0) defaultMaxListeners = limit;
    for (const source of sources) {
      if (source?.setMaxListeners) source.setMaxListeners(limit);
      else if (source?.addEventListener)
        Object.defineProperty(source, '_maxListeners', { value: limit, configurable: true });
      else
        throw require('../internal/errors.js').invalidType(
          'eventTargets',
          'an instance of EventEmitter or EventTarget',
          source,
        );
    }
  },
  ...lazyExports(() => require('../internal/event-helpers.js'), 'once', 'on', 'addAbortListener', 'getEventListeners'),
});

Object.defineProperties(EventEmitter, {
  captureRejections: {
    get: () => Reflect.get(EventEmitter.prototype, CAPTURES) ?? false,
    set(on) {
      Reflect.set(
        EventEmitter.prototype,
        CAPTURES,
        validate().checkType(on, 'EventEmitter.captureRejections', 'boolean'),
      );
    },
    enumerable: true,
  },
  defaultMaxListeners: {
    get: () => defaultMaxListeners,
    set(limit) {
      defaultMaxListeners = validate().checkNotNegative(limit, 'defaultMaxListeners');
    },
    enumerable: true,
  },
});

module.exports = EventEmitter;
