const { guarded } = require('../internal/loop.js');

/** @typedef {{callback: any, capture: boolean, once: boolean, unstoppable: boolean}} Registration */
/** @typedef {boolean | {capture?: boolean, once?: boolean, signal?: AbortSignal}} ListenerOptions */

/** @type {WeakMap<object, Map<string, Registration[]>>} */
const registrations = new WeakMap();
/** @type {WeakSet<Event>} */
const stopped = new WeakSet();
/** An option for a listener that must run even if an earlier one stops the event. */
const UNSTOPPABLE = Symbol('unstoppable');

class Event {
  /** @type {EventTarget | null} */
  target = null;
  /** @type {EventTarget | null} */
  currentTarget = null;
  defaultPrevented = false;
  timeStamp = binding('realm').now() / 1e6;

  /** @param {string} type @param {{bubbles?: boolean, cancelable?: boolean, composed?: boolean}} [init] */
  constructor(type, { bubbles = false, cancelable = false, composed = false } = {}) {
    this.type = String(type);
    this.bubbles = bubbles;
    this.cancelable = cancelable;
    this.composed = composed;
  }

  preventDefault() {
    this.defaultPrevented = this.cancelable;
  }

  /** Without a tree of targets there is nothing to propagate to. */
  stopPropagation() {}

  stopImmediatePropagation() {
    stopped.add(this);
  }
}

/**
 * An event class with further fields.
 * @param {string} name
 * @param {Record<string, unknown>} defaults
 */
function eventClass(name, defaults) {
  const Subclass = class extends Event {
    /** @param {string} type @param {Record<string, any>} [init] */
    constructor(type, init = {}) {
      super(type, init);
      for (const [field, value] of Object.entries(defaults)) Reflect.set(this, field, init[field] ?? value);
    }
  };
  return Object.defineProperty(Subclass, 'name', { value: name });
}

/** @param {object} target @param {string} type */
function registered(target, type) {
  return registrations.get(target)?.get(type) ?? [];
}

/** @param {object} target @param {string} type @param {Registration[]} list */
function register(target, type, list) {
  registrations.set(target, (registrations.get(target) ?? new Map()).set(type, list));
}

/** @param {ListenerOptions} options */
function flatten(options) {
  return typeof options === 'boolean' ? { capture: options } : (options ?? {});
}

class EventTarget {
  /** @param {string} type @param {any} callback @param {ListenerOptions} [options] */
  addEventListener(type, callback, options = {}) {
    const { capture = false, once = false, signal } = flatten(options);
    const others = registered(this, type);
    if (!callback || signal?.aborted || others.some((each) => each.callback === callback && each.capture === capture))
      return;
    register(this, type, [...others, { callback, capture, once, unstoppable: UNSTOPPABLE in flatten(options) }]);
    signal?.addEventListener('abort', () => this.removeEventListener(type, callback, capture), { once: true });
  }

  /** @param {string} type @param {any} callback @param {ListenerOptions} [options] */
  removeEventListener(type, callback, options = {}) {
    const { capture = false } = flatten(options);
    register(
      this,
      type,
      registered(this, type).filter((each) => each.callback !== callback || each.capture !== capture),
    );
  }

  /** @param {Event} event */
  dispatchEvent(event) {
    event.target = event.currentTarget = this;
    for (const registration of registered(this, event.type)) {
      const { callback, capture, once, unstoppable } = registration;
      if ((stopped.has(event) && !unstoppable) || !registered(this, event.type).includes(registration)) continue;
      if (once) this.removeEventListener(event.type, callback, capture);
      guarded(() => (typeof callback === 'function' ? callback.call(this, event) : callback.handleEvent(event)));
    }
    stopped.delete(event);
    event.currentTarget = null;
    return !event.defaultPrevented;
  }
}

/**
 * Adds properties such as `onabort` to a class of targets.
 * @param {EventTarget} prototype
 * @param {string[]} types
 */
function defineHandlers(prototype, ...types) {
  for (const type of types) {
    const handlers = new WeakMap();
    /** @this {EventTarget} @param {Event} event */
    const forward = function (event) {
      handlers.get(this)?.call(this, event);
    };
    Object.defineProperty(prototype, `on${type}`, {
      get() {
        return handlers.get(this) ?? null;
      },
      set(handler) {
        handlers.set(this, handler);
        this.addEventListener(type, forward);
      },
    });
  }
}

/** @param {object} target @param {string} type */
function listenersOf(target, type) {
  return registered(target, type).map((each) => each.callback);
}

module.exports = {
  Event,
  EventTarget,
  CloseEvent: eventClass('CloseEvent', { code: 0, reason: '', wasClean: false }),
  CustomEvent: eventClass('CustomEvent', { detail: null }),
  ErrorEvent: eventClass('ErrorEvent', { message: '', error: null }),
  MessageEvent: eventClass('MessageEvent', { data: null, origin: '', lastEventId: '' }),
  UNSTOPPABLE,
  defineHandlers,
  listenersOf,
};
