// The event subscriptions of the 2.x API.

/** @import { Json } from '../types.js' */

/** A subscriber that has stopped reading loses the oldest beyond these. */
const MAX_QUEUED = 1000;

export class Events {
  /** @type {Set<(event?: Json) => void>} */
  #subscribers = new Set();
  #onChange;

  /** @param {(hasSubscribers: boolean) => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {Json} event */
  publish(event) {
    for (const deliver of this.#subscribers) deliver(event);
  }

  close() {
    for (const deliver of this.#subscribers) deliver(undefined);
  }

  /** @param {{types?: string[], signal?: AbortSignal}} [options] @returns {AsyncIterable<Json>} */
  subscribe({ types, signal } = {}) {
    return {
      [Symbol.asyncIterator]: () => {
        /** @type {Json[]} */
        const queued = [];
        let arrival = Promise.withResolvers();
        /** Nothing stands for the end. @param {Json} [event] */
        const deliver = (event) => {
          if (event && types && !types.includes(event.type)) return;
          if (!event && this.#subscribers.delete(deliver)) this.#onChange(this.#subscribers.size > 0);
          if (event && queued.push(event) > MAX_QUEUED) queued.shift();
          arrival.resolve(undefined);
          arrival = Promise.withResolvers();
        };
        if (!signal?.aborted) this.#subscribers.add(deliver);
        this.#onChange(this.#subscribers.size > 0);
        signal?.addEventListener('abort', () => deliver(undefined), { once: true });
        return {
          next: async () => {
            while (!queued.length && this.#subscribers.has(deliver)) await arrival.promise;
            return queued.length ? { done: false, value: queued.shift() } : { done: true, value: undefined };
          },
          return: async () => {
            deliver(undefined);
            return { done: true, value: undefined };
          },
        };
      },
    };
  }
}
