// The static helpers of node:events, which take an EventEmitter or an EventTarget.
const { abortError } = require('./errors.js');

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
  if (signal?.aborted) throw abortError(signal);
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
function once(source, name, { signal } = {}) {
  return new Promise((resolve, reject) => {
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
  if (signal.aborted) queueMicrotask(listener);
  return { [Symbol.dispose]: subscribe(signal, 'abort', listener) };
}

/** @param {any} source @param {string} name */
function getEventListeners(source, name) {
  return source.listeners?.(name) ?? require('../web/events.js').listenersOf(source, name);
}

module.exports = { once, on, addAbortListener, getEventListeners };
