// Requests and notifications to the host.

/** @import { Json, Port } from './types.js' */

// Captured before a plugin can replace them.
const { parse, stringify } = JSON;

/** @type {Port} */
let port;
let lastId = 0;
/** @type {Map<number, PromiseWithResolvers<Json>>} */
const pending = new Map();

/** @param {Port} given */
export function attach(given) {
  port = given;
}

/** @param {Json} message */
export const send = (message) => port.send(stringify(message));

/** Answers a request of the host. @param {number} id @param {string} json */
export const answer = (id, json) => port.send(`{"id":${id},"result":${json}}`);

/** @param {string} method @param {Json} params */
export const tell = (method, params) => send({ method, params });

/** @param {'debug' | 'info' | 'warn' | 'error'} level @param {string} text */
export const log = (level, text) => tell('log', { level, text });

/** @param {string} method @param {Json} [params] @returns {Promise<Json>} */
export async function request(method, params = {}) {
  const id = ++lastId;
  send({ id, method, params });
  const reply = Promise.withResolvers();
  pending.set(id, reply);
  return reply.promise;
}

/** The replies that the host still owes. */
export const openRequests = () => [...pending.values()].map((reply) => reply.promise);

/** @param {{id: number, result?: Json, error?: string}} reply */
export function onReply({ id, result, error }) {
  const waiting = pending.get(id);
  pending.delete(id);
  if (error === undefined) waiting?.resolve(result);
  else waiting?.reject(new Error(error));
}

/** @template T @param {T} value @returns {T} */
export const copy = (value) => (value === undefined ? value : parse(stringify(value)));

/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => stringify(a) === stringify(b);

export { parse, stringify };
