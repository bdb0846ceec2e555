// This OpenCode's scope in the host: registered with whichever host is running, and again with the next.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { findOrStartHost } from './host.mjs';
import { NotSent, events, exchange, send } from './http.mjs';

/** @typedef {import('./http.mjs').Host} Host */
/**
 * @typedef {object} ServerReport
 * @property {string} name
 * @property {string} status
 * @property {string} [error]
 * @property {number} tools how many it lists
 * @property {boolean} [known] whether it has ever connected, in this run or an earlier one
 * @property {boolean} fromPlugin whether a Java plugin defined it
 * @property {boolean} declined whether OpenCode should connect to it by itself
 */
/** @typedef {{sequence: number, servers: ServerReport[], pluginTools: number}} Report */
/**
 * @typedef {object} Owner
 * @property {() => object} registration
 * @property {(report: Report) => void} onReport
 * @property {(cause: Error) => void} onFailure no host can be had, now or later
 */

const REGISTER_LIMIT = 60_000;
/** A host that dies younger than this is not brought back until a request needs it. */
const STABLE_AFTER = 10_000;

export class Scope {
  path = `/api/bridge/${randomUUID()}`;
  #program;
  #owner;
  #closed = new AbortController();
  /** @type {{host: Host, registered: string, sequence: number, watch: AbortController} | undefined} */
  #link;
  /** @type {Promise<Host> | undefined} */
  #registering;

  /**
   * @param {import('./host.mjs').Program} program
   * @param {Owner} owner
   */
  constructor(program, owner) {
    this.#program = program;
    this.#owner = owner;
  }

  /** The host, if it is known to be running. */
  get host() {
    return this.#link?.host;
  }

  /**
   * A host that has the owner's present registration.
   * @returns {Promise<Host>}
   */
  async ready() {
    while (this.#registering || this.#link?.registered !== JSON.stringify(this.#owner.registration())) {
      this.#registering ??= this.#register().finally(() => (this.#registering = undefined));
      await this.#registering;
    }
    return this.#link.host;
  }

  /** Brings the host up to date in the background. A failure reaches the owner. */
  refresh() {
    this.ready().catch(() => {});
  }

  /** @param {Host} host one that has turned a request away */
  forget(host) {
    if (this.#link?.host !== host) return;
    this.#link.watch.abort();
    this.#link = undefined;
  }

  async close() {
    const { host } = this;
    this.#closed.abort();
    if (!host) return;
    this.forget(host);
    // If this is lost, the host still notices that the stream has ended.
    await exchange(host, 'DELETE', this.path, undefined, 2_000).catch(() => {});
  }

  async #register() {
    const deadline = Date.now() + REGISTER_LIMIT;
    for (; ; await sleep(100)) {
      this.#closed.signal.throwIfAborted();
      /** @type {Host | undefined} */
      let host;
      try {
        host = this.host ?? (await findOrStartHost(this.#program, deadline));
        return await this.#registerWith(host);
      } catch (error) {
        // Registering twice does no harm, so a host that died half-way is as good as one that was gone.
        const hostIsGone = host && (error instanceof NotSent || typeof error.code === 'string');
        if (host) this.forget(host);
        if (hostIsGone && Date.now() < deadline) continue;
        if (!this.#closed.signal.aborted) this.#owner.onFailure(error);
        throw error;
      }
    }
  }

  /** @param {Host} host */
  async #registerWith(host) {
    const registration = this.#owner.registration();
    const registered = JSON.stringify(registration);
    const report = await exchange(host, 'PUT', this.path, registration, REGISTER_LIMIT);
    this.#closed.signal.throwIfAborted();
    if (!this.#link) {
      const watch = new AbortController();
      const reports = await send(host, 'GET', `${this.path}/reports`, { signal: watch.signal });
      this.#link = { host, registered, sequence: -1, watch };
      void this.#watch(host, reports);
    }
    this.#link.registered = registered;
    this.#take(host, report);
    return host;
  }

  /**
   * The open stream keeps the scope alive in the host, and its end tells that the host has gone.
   * @param {Host} host
   * @param {import('node:http').IncomingMessage} reports
   */
  async #watch(host, reports) {
    const since = Date.now();
    let farewell = false;
    try {
      for await (const event of events(reports)) {
        const report = JSON.parse(/^data: ([^\n]*)/m.exec(event)?.[1] ?? 'null');
        if (report?.stopped) farewell = true;
        else if (report) this.#take(host, report);
      }
    } catch {
      // A stream that broke means the same as one that ended.
    }
    if (this.host !== host) return;
    this.forget(host);
    if (!farewell && Date.now() - since > STABLE_AFTER) this.refresh();
  }

  /**
   * @param {Host} host
   * @param {Report} report from the stream or a response, which may overtake each other
   */
  #take(host, report) {
    if (this.#link?.host !== host || report.sequence <= this.#link.sequence) return;
    this.#link.sequence = report.sequence;
    this.#owner.onReport(report);
  }
}
