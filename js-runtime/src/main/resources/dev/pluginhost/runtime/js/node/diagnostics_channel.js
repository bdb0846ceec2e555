const { checkType } = require('../internal/validate.js');
const { guarded } = require('../internal/loop.js');

/** @typedef {(message: any, name: string | symbol) => void} Subscriber */

class Channel {
  /** @type {Subscriber[]} */
  #subscribers = [];
  /** @type {Map<import('node:async_hooks').AsyncLocalStorage<unknown>, (message: any) => unknown>} */
  #stores = new Map();

  /** @param {string | symbol} name */
  constructor(name) {
    this.name = name;
  }

  get hasSubscribers() {
    return this.#subscribers.length > 0 || this.#stores.size > 0;
  }

  /** @param {Subscriber} subscriber */
  subscribe(subscriber) {
    this.#subscribers = [...this.#subscribers, checkType(subscriber, 'subscription', 'function')];
  }

  /** @param {Subscriber} subscriber */
  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  /** @param {unknown} message */
  publish(message) {
    for (const subscriber of this.#subscribers) guarded(() => subscriber(message, this.name));
  }

  /** @param {any} store @param {(message: any) => unknown} [transform] */
  bindStore(store, transform = (message) => message) {
    this.#stores.set(store, transform);
  }

  /** @param {any} store */
  unbindStore(store) {
    return this.#stores.delete(store);
  }

  /** @param {unknown} message @param {Function} callback @param {unknown} [self] @param {unknown[]} args */
  runStores(message, callback, self, ...args) {
    let run = () => {
      this.publish(message);
      return callback.apply(self, args);
    };
    for (const [store, transform] of this.#stores) {
      const inner = run;
      guarded(() => {
        const value = transform(message);
        run = () => store.run(value, inner);
      });
    }
    return run();
  }
}

/** @type {Map<string | symbol, Channel>} */
const channels = new Map();

/** @param {string | symbol} name */
function channel(name) {
  if (typeof name !== 'symbol') checkType(name, 'channel', 'string');
  const found = channels.get(name) ?? new Channel(name);
  channels.set(name, found);
  return found;
}

const TRACE_EVENTS = /** @type {const} */ (['start', 'end', 'asyncStart', 'asyncEnd', 'error']);

class TracingChannel {
  /** @param {string | Record<string, Channel>} given a name, or the five channels */
  constructor(given) {
    const channelFor = (/** @type {string} */ event) =>
      typeof given === 'string' ? channel(`tracing:${given}:${event}`) : given[event];
    this.start = channelFor('start');
    this.end = channelFor('end');
    this.asyncStart = channelFor('asyncStart');
    this.asyncEnd = channelFor('asyncEnd');
    this.error = channelFor('error');
  }

  get hasSubscribers() {
    return TRACE_EVENTS.some((event) => this[event].hasSubscribers);
  }

  /** @param {Record<string, Subscriber>} handlers */
  subscribe(handlers) {
    for (const event of TRACE_EVENTS) if (handlers[event]) this[event].subscribe(handlers[event]);
  }

  /** @param {Record<string, Subscriber>} handlers */
  unsubscribe(handlers) {
    return TRACE_EVENTS.map((event) => !handlers[event] || this[event].unsubscribe(handlers[event])).every(Boolean);
  }

  /**
   * @param {Function} callback
   * @param {Record<string, unknown>} [context]
   * @param {unknown} [self]
   * @param {unknown[]} args
   */
  traceSync(callback, context = {}, self = undefined, ...args) {
    if (!this.hasSubscribers) return callback.apply(self, args);
    return this.#traceStart(context, () => (context.result = callback.apply(self, args)));
  }

  /** @param {Function} callback @param {Record<string, unknown>} [context] @param {unknown} [self] @param {unknown[]} args */
  tracePromise(callback, context = {}, self = undefined, ...args) {
    if (!this.hasSubscribers) return callback.apply(self, args);
    const settle = async (/** @type {unknown} */ promise) => {
      try {
        return (context.result = await promise);
      } catch (error) {
        this.error.publish(Object.assign(context, { error }));
        throw error;
      } finally {
        this.asyncStart.publish(context);
        this.asyncEnd.publish(context);
      }
    };
    return this.#traceStart(context, () => settle(callback.apply(self, args)));
  }

  /**
   * @param {Function} start takes a callback at `position`
   * @param {number} [position]
   * @param {Record<string, unknown>} [context]
   * @param {unknown} [self]
   * @param {any[]} args
   */
  traceCallback(start, position = -1, context = {}, self = undefined, ...args) {
    if (!this.hasSubscribers) return start.apply(self, args);
    const callback = checkType(args.at(position), 'callback', 'function');
    const traced = (/** @type {unknown[]} */ ...outcome) => {
      if (outcome[0]) this.error.publish(Object.assign(context, { error: outcome[0] }));
      else context.result = outcome[1];
      try {
        return this.asyncStart.runStores(context, callback, undefined, ...outcome);
      } finally {
        this.asyncEnd.publish(context);
      }
    };
    return this.#traceStart(context, () => start.apply(self, args.with(position, traced)));
  }

  /** @param {Record<string, unknown>} context @param {() => unknown} action */
  #traceStart(context, action) {
    return this.start.runStores(context, () => {
      try {
        return action();
      } catch (error) {
        this.error.publish(Object.assign(context, { error }));
        throw error;
      } finally {
        this.end.publish(context);
      }
    });
  }
}

module.exports = {
  Channel,
  channel,
  hasSubscribers: (/** @type {string} */ name) => channel(name).hasSubscribers,
  /** @param {string} name @param {Subscriber} subscriber */
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  /** @param {string} name @param {Subscriber} subscriber */
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
  tracingChannel: (/** @type {string} */ name) => new TracingChannel(name),
};
