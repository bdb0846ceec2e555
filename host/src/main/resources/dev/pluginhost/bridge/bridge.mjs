// What both versions of OpenCode share: which servers go to the host, and what the person is told.
import { FirstContact } from './contact.mjs';
import { bypassProxy, exchange } from './http.mjs';
import { Relay } from './relay.mjs';
import { Scope } from './scope.mjs';

/** @typedef {Record<string, any>} Entry a server's entry, in either version's shape */
/**
 * @typedef {object} OpenCode
 * @property {string} directory
 * @property {boolean} [reportsOnly] whether it only prints each server's state, and exits
 * @property {(variant: 'success' | 'warning', message: string) => void} tell
 * @property {() => void} onChange `keeps`, `adopt`, `additions` or `notices` would now answer differently
 */

const PROTOCOL = 1;
/** The name under which OpenCode lists the tools of Java plugins. */
const PLUGIN_TOOLS = 'plugin-host';
/** What tells one window from another, and would keep them from sharing a server. */
const PER_PROCESS = new Set(['OPENCODE_PID', 'OPENCODE_RUN_ID', 'OPENCODE_PROCESS_ROLE', '_']);
/** How long OpenCode waits for a server's handshake or list, unless the entry says otherwise. */
export const DEFAULT_TIMEOUT = 30_000;

export class Bridge {
  /** @type {string | undefined} why OpenCode is on its own */
  failure;
  /** @type {import('./scope.mjs').Report} */
  #report = { sequence: 0, servers: [], pluginTools: 0 };
  #openCode;
  #scope;
  #relay;
  #firstContact;
  /** @type {Map<string, Entry>} */
  #adopted = new Map();
  /** @type {Set<string>} routes that the person has switched off in OpenCode */
  #unused = new Set();
  /** @type {Map<string, string>} by name, the entry that the host would not take */
  #declined = new Map();
  /** @type {Map<string, {title: string, message: string}>} by server, the trouble that the person has been told of */
  #troubled = new Map();
  /** @type {Record<string, string | undefined>} */
  #environment = {};
  #defaults = {};

  /**
   * @param {import('./host.mjs').Program} program
   * @param {OpenCode} openCode
   */
  constructor(program, openCode) {
    this.#openCode = openCode;
    this.#scope = new Scope(program, {
      registration: () => this.#registration(),
      onReport: (report) => this.#onReport(report),
      onFailure: (cause) => this.#failOpen(cause),
    });
    this.#firstContact = new FirstContact(openCode.reportsOnly ?? false);
    this.#relay = new Relay(this.#scope, {
      onUse: (route, inUse) => {
        if (inUse === !this.#unused.has(route)) return;
        this.#unused[inUse ? 'delete' : 'add'](route);
        if (this.#scope.host) this.#scope.refresh();
      },
      objection: async (route) => {
        await this.settled();
        const server = this.#report.servers.find(({ name }) => routeOf(name) === route);
        return server && this.#firstContact.objection(server.name);
      },
    });
  }

  /**
   * Never rejects: without a host, `failure` is set.
   * @param {number} patience the least time for which OpenCode waits for a server
   * @param {object} [defaults] the host's settings that reproduce this version's own behaviour
   */
  async start(patience, defaults) {
    // The host has to answer for a slow server before OpenCode gives it up for good.
    this.#firstContact.patience = Math.floor(patience * 0.8);
    this.#defaults = { firstListWait: this.#firstContact.patience, ...defaults };
    try {
      bypassProxy();
      this.#noteEnvironment();
      await this.#relay.listen();
      await this.#scope.ready();
    } catch (error) {
      this.#failOpen(error);
    }
  }

  /**
   * Whether an entry is one that the host should run.
   * @param {string} name
   * @param {Entry} entry
   */
  keeps(name, entry) {
    return (
      !this.failure &&
      (entry?.type === 'local' || entry?.type === 'remote') &&
      entry.enabled !== false &&
      entry.disabled !== true &&
      !this.#relay.serves(entry) &&
      this.#declined.get(name) !== JSON.stringify(entry)
    );
  }

  /**
   * Makes these the host's servers, and returns the entries that stand for them in OpenCode.
   * @param {[string, Entry][]} servers
   * @returns {[string, Entry][]}
   */
  adopt(servers) {
    this.#adopted = new Map(JSON.parse(JSON.stringify(servers)));
    this.#noteEnvironment();
    // OpenCode 2 may work its entries out several times in a row, and only the last counts.
    queueMicrotask(() => this.#scope.refresh());
    return [...this.#adopted].map(([name, { enabled, timeout, codemode }]) => [
      name,
      JSON.parse(JSON.stringify({ ...this.#entryFor(name), enabled, timeout, codemode })),
    ]);
  }

  /**
   * The entries for what Java plugins add.
   * @returns {[string, Entry][]}
   */
  additions() {
    if (this.failure) return [];
    /** @type {[string, Entry][]} */
    const entries = this.#report.servers.filter((server) => server.fromPlugin).map(({ name }) => [name, this.#entryFor(name)]);
    return this.#report.pluginTools ? [...entries, [PLUGIN_TOOLS, this.#relay.entryFor('/plugins')]] : entries;
  }

  /**
   * An entry that fails for each present trouble, for where a failed server is all that can be shown.
   * A server that has never connected needs none, since its own entry fails.
   * @returns {[string, Entry][]}
   */
  notices() {
    const troubles = this.failure
      ? [{ title: 'not available', message: this.failure }]
      : this.#report.servers.flatMap(({ name, declined, known }) => (!declined && known !== false && this.#troubled.get(name)) || []);
    return troubles.map(({ title, message }) => [`plugin-host: ${title}`, this.#relay.failingEntry(title, message)]);
  }

  /** The servers that have tools. */
  listed() {
    const names = this.#report.servers.filter((server) => server.tools > 0).map(({ name }) => name);
    return this.#report.pluginTools ? [...names, PLUGIN_TOOLS] : names;
  }

  /** @param {string} url */
  async hostHasLogin(url) {
    try {
      return (await exchange(await this.#scope.ready(), 'POST', '/api/bridge-login', { url }, 10_000)).known === true;
    } catch {
      return false;
    }
  }

  /** Waits until the host has everything, or has been given up. */
  async settled() {
    await this.#scope.ready().catch(() => {});
  }

  /**
   * Brings a dead host back before a call's own timeout starts to run.
   * @param {string} tool
   */
  async beforeCall(tool) {
    if (this.listed().some((name) => tool.startsWith(prefixOf(name)))) await this.settled();
  }

  async close() {
    this.#relay.close();
    await this.#scope.close();
  }

  /** OpenCode connects again when an entry changes. @param {string} name */
  #entryFor(name) {
    const comebacks = this.#firstContact.comebacks(name);
    return this.#relay.entryFor(routeOf(name) + (comebacks ? `?comeback=${comebacks}` : ''));
  }

  /** Plugins set variables while they load. Once servers run, a change would restart them all. */
  #noteEnvironment() {
    if (this.#report.servers.some((server) => !server.fromPlugin)) return;
    this.#environment = Object.fromEntries(Object.entries(process.env).filter(([name]) => !PER_PROCESS.has(name)));
  }

  #registration() {
    const servers = [...this.#adopted].filter(([name]) => !this.#unused.has(routeOf(name)));
    return {
      protocol: PROTOCOL,
      directory: this.#openCode.directory,
      environment: this.#environment,
      defaults: this.#defaults,
      servers: Object.fromEntries(servers.map(([name, entry]) => [name, asOpenCodeRunsIt(entry)])),
    };
  }

  /** @param {import('./scope.mjs').Report} report */
  #onReport(report) {
    const shown = () => JSON.stringify([this.additions(), this.notices()]);
    const before = shown();
    let declined = false;
    this.#report = report;
    const cameBack = this.#firstContact.take(report.servers);
    for (const server of report.servers) {
      const entry = this.#adopted.get(server.name);
      if (server.declined && entry) {
        declined ||= this.keeps(server.name, entry);
        this.#declined.set(server.name, JSON.stringify(entry));
      } else if (entry || server.fromPlugin) {
        this.#announce(server);
      }
    }
    if (declined || cameBack || shown() !== before) this.#openCode.onChange();
  }

  /** @param {import('./scope.mjs').ServerReport} server */
  #announce({ name, status, error }) {
    if (status === 'connected' && this.#troubled.delete(name)) {
      this.#openCode.tell('success', `MCP server "${name}" is connected again.`);
    } else if (['degraded', 'needs_auth', 'failed'].includes(status) && !this.#troubled.has(name)) {
      const trouble = status === 'needs_auth' ? 'needs a login' : `is ${status}`;
      const message = `MCP server "${name}" ${trouble}: ${error}`;
      this.#troubled.set(name, { title: `${name} ${trouble}`, message });
      this.#openCode.tell('warning', message);
    }
  }

  /** @param {Error} cause */
  #failOpen(cause) {
    if (this.failure) return;
    this.failure = `plugin-host is not available, so OpenCode runs its MCP servers itself: ${cause.message}`;
    void this.#scope.close();
    this.#openCode.tell('warning', this.failure);
    this.#openCode.onChange();
  }
}

/**
 * How the names of a server's tools begin in OpenCode.
 * @param {string} server
 */
export const prefixOf = (server) => `${server.replace(/[^A-Za-z0-9_-]/g, '_')}_`;

/**
 * Whether OpenCode would log in to this server if it asked.
 * @param {Entry} entry
 */
export const mayUseOAuth = (entry) => entry.type === 'remote' && entry.oauth !== false && /^https?:/i.test(entry.url);

/** @param {string} name */
const routeOf = (name) => `/mcp/${encodeURIComponent(name)}`;

/**
 * As a server's command, "opencode" stands for the Bun inside it.
 * @param {Entry} entry
 */
function asOpenCodeRunsIt(entry) {
  return entry.command?.[0] === 'opencode' ? { ...entry, environment: { BUN_BE_BUN: '1', ...entry.environment } } : entry;
}
