// Decides whether OpenCode may connect to a server. One that has never connected has no tools to
// keep alive, so OpenCode is to show it as failed, and to connect again once the host has reached it.

/** @typedef {import('./scope.mjs').ServerReport} ServerReport */

export class FirstContact {
  /** How long OpenCode may be kept waiting for a first attempt, in milliseconds. */
  patience = 0;
  /** @type {Map<string, ServerReport>} */
  #servers = new Map();
  /** @type {Set<() => void>} */
  #waiting = new Set();
  /** @type {Set<string>} those that OpenCode shows as failed */
  #refused = new Set();
  /** @type {Map<string, number>} */
  #comebacks = new Map();
  #reportsOnly;

  /** @param {boolean} reportsOnly this OpenCode only prints each server's state, so saved tools do not count */
  constructor(reportsOnly) {
    this.#reportsOnly = reportsOnly;
  }

  /**
   * Why OpenCode's handshake is to fail, if it is.
   * @param {string} name
   * @returns {Promise<string | undefined>}
   */
  async objection(name) {
    if (this.#isUnreached(name) && this.#servers.get(name)?.status === 'pending') await this.#firstAttempt(name);
    this.#refused[this.#isUnreached(name) ? 'add' : 'delete'](name);
    if (!this.#refused.has(name)) return undefined;
    return `${this.#servers.get(name)?.error ?? `it has not answered within ${this.patience} ms`} (plugin-host keeps trying)`;
  }

  /** Grows when OpenCode should try this server again. @param {string} name */
  comebacks(name) {
    return this.#comebacks.get(name) ?? 0;
  }

  /**
   * Returns whether a server has come back.
   * @param {ServerReport[]} servers
   */
  take(servers) {
    this.#servers = new Map(servers.map((server) => [server.name, server]));
    const back = [...this.#refused].filter((name) => this.#servers.has(name) && !this.#isUnreached(name));
    for (const name of back) {
      this.#refused.delete(name);
      this.#comebacks.set(name, this.comebacks(name) + 1);
    }
    for (const check of this.#waiting) check();
    return back.length > 0;
  }

  /** A host from before `known` was reported leaves it out. @param {string} name */
  #isUnreached(name) {
    const server = this.#servers.get(name);
    return Boolean(server && !['connected', 'idle'].includes(server.status) && (server.known === false || this.#reportsOnly));
  }

  /** @param {string} name @returns {Promise<void>} */
  #firstAttempt(name) {
    return new Promise((resolve) => {
      const end = () => {
        clearTimeout(timer);
        this.#waiting.delete(check);
        resolve();
      };
      const check = () => void (this.#servers.get(name)?.status === 'pending' || end());
      const timer = setTimeout(end, this.patience).unref();
      this.#waiting.add(check);
    });
  }
}
