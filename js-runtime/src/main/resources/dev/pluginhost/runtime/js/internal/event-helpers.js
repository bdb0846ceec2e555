// The static helpers of node:events, which take an EventEmitter or an EventTarget.
const { abortError, codedError, invalidType } = require('./errors.js');
const { checkObject, checkSignal, checkType } = require('./validate.js');

/** @param {unknown} value @param {object} [options] @returns {string} */
const show = (value, options) => require('./inspect.js').inspect(value, options);

/**
 * @param {any} source
 * @param {string | symbol} name
 * @param {(...args: any[]) => void} listener
 * @returns {() => void}
 */
function subscribe(source, name, listener) {
  if (typeof source.on === 'function') {
    source.on(name, listener);
    return () => source.removeListener(name, listener);
  }
  if (typeof source.addEventListener !== 'function')
    throw invalidType('emitter', 'an instance of EventEmitter', source);
  source.addEventListener(name, listener);
  return () => source.removeEventListener(name, listener);
}

/**
 * @param {any} source
 * @param {string | symbol} name
 * @param {AbortSignal | undefined} signal
 * @param {(error: unknown) => void} fail
 */
function subscribeToFailures(source, name, signal, fail) {
  if (checkSignal(signal)?.aborted) throw abortError(signal);
  const subscriptions = signal ? [subscribe(signal, 'abort', () => fail(abortError(signal)))] : [];
  if (name !== 'error' && typeof source.on === 'function') subscriptions.push(subscribe(source, 'error', fail));
  return subscriptions;
}

/**
 * @param {any} source
 * @param {string | symbol} name
 * @param {{signal?: AbortSignal}} [options]
 * @returns {Promise<any[]>}
 */
function once(source, name, options = {}) {
  return new Promise((resolve, reject) => {
    const { signal } = checkObject(options, 'options');
    /** @param {(outcome: any) => void} settle @param {unknown} outcome */
    function finish(settle, outcome) {
      for (const cancel of subscriptions) cancel();
      settle(outcome);
    }
    const subscriptions = subscribeToFailures(source, name, signal, (error) => finish(reject, error));
    subscriptions.push(subscribe(source, name, (...args) => finish(resolve, args)));
  });
}

/** @param {any} source @param {string | symbol} name @param {{signal?: AbortSignal, close?: string[]}} [options] */
function on(source, name, { signal, close = [] } = {}) {
  /** @type {any[][]} */
  const queue = [];
  /** @type {{error?: unknown} | undefined} */
  let end;
  let changed = Promise.withResolvers();
  function wake() {
    changed.resolve(undefined);
    changed = Promise.withResolvers();
  }
  /** @param {{error?: unknown}} outcome */
  function finish(outcome) {
    end ??= outcome;
    for (const cancel of subscriptions) cancel();
    wake();
  }
  const subscriptions = [
    ...subscribeToFailures(source, name, signal, (error) => finish({ error })),
    ...close.map((closing) => subscribe(source, closing, () => finish({}))),
    subscribe(source, name, (...args) => {
      queue.push(args);
      wake();
    }),
  ];
  return {
    async next() {
      while (queue.length === 0 && !end) await changed.promise;
      if (queue.length > 0) return { done: false, value: queue.shift() };
      if (end && 'error' in end) throw end.error;
      return { done: true, value: undefined };
    },
    async return() {
      finish({});
      return { done: true, value: undefined };
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

/** @param {AbortSignal} signal @param {(event?: Event) => void} listener */
function addAbortListener(signal, listener) {
  checkSignal(signal ?? null, 'signal');
  checkType(listener, 'listener', 'function');
  if (signal.aborted) queueMicrotask(listener);
  else signal.addEventListener('abort', listener, { once: true, [require('../web/events.js').UNSTOPPABLE]: true });
  return { [Symbol.dispose]: () => signal.removeEventListener('abort', listener) };
}

/** @param {any} source @param {string} name */
function getEventListeners(source, name) {
  if (!source?.listeners && !source?.addEventListener)
    throw invalidType('emitter', 'an instance of EventEmitter or EventTarget', source);
  return source.listeners?.(name) ?? require('../web/events.js').listenersOf(source, name);
}

/** @param {object} emitter @param {string | symbol} type @param {number} count @param {number} limit */
function warnOfLeak(emitter, type, count, limit) {
  const message =
    `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to ${show(emitter, { depth: -1 })}. ` +
    `MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`;
  process.emitWarning(Object.assign(new Error(message), { name: 'MaxListenersExceededWarning', emitter, type, count }));
}

/** @param {unknown} context what was emitted as an error that nobody listens for */
function unhandledError(context) {
  let text;
  try {
    text = show(context);
  } catch {
    text = String(context);
  }
  return Object.assign(codedError('ERR_UNHANDLED_ERROR', `Unhandled error. (${text})`), { context });
}

module.exports = { addAbortListener, getEventListeners, on, once, unhandledError, warnOfLeak };
