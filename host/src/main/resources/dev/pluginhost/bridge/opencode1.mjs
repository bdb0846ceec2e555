// The bridge in OpenCode 1, where a plugin changes servers by editing the config in a hook.
import path from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { Bridge, DEFAULT_TIMEOUT, mayUseOAuth } from './bridge.mjs';
import { readJson, xdg } from './host.mjs';

/** @typedef {import('./bridge.mjs').Entry} Entry */
/**
 * @typedef {object} Client
 * @property {{showToast(request: {body: object}): Promise<unknown>}} tui
 * @property {{add(request: {body: {name: string, config: Entry}}): Promise<unknown>}} mcp
 */

/** Where the code inside OpenCode's executable lies, as a stack trace shows it. */
const EMBEDDED = /[/\\](\$bunfs|~BUN)[/\\]/;
/** Older notices are stale by the time that anybody reads them. */
const MAX_UNHEARD = 5;

/**
 * @param {{client: Client, directory: string}} input
 * @param {import('./host.mjs').Program} program
 */
export async function start({ client, directory }, program) {
  const command = process.argv.slice(2).filter((word) => !word.startsWith('-')).join(' ');
  // These commands manage OpenCode's own logins, and need the real entries.
  if (/^mcp (auth|logout|debug)\b/.test(command)) return {};
  const reportsOnly = /^mcp (list|ls)\b/.test(command);

  /** @type {Record<string, Entry>} the entries as the user and the plugins left them */
  let written = {};
  /** @type {Record<string, Entry> | undefined} the entries that OpenCode connects to */
  let shown;
  /** @type {Set<string>} URLs for which the host has a login */
  const hostLogins = new Set();
  /** @type {Promise<unknown>} */
  let reconnected = Promise.resolve();
  /** @type {{variant: string, message: string}[] | undefined} what was said before anything could show it */
  let unheard = [];

  const bridge = new Bridge(program, { directory, reportsOnly, tell, onChange: () => shown && reconnect(shown) });

  /**
   * @param {string} variant
   * @param {string} message
   */
  function tell(variant, message) {
    // The terminal UI runs plugins in a worker, and printing would garble it. Other commands show no toast.
    if (isMainThread && (!reportsOnly || bridge.failure)) console.warn(message);
    if (unheard) unheard = [...unheard, { variant, message }].slice(-MAX_UNHEARD);
    else toast({ variant, message });
  }

  /** @param {{variant: string, message: string}} notice */
  function toast(notice) {
    client.tui.showToast({ body: { title: 'plugin-host', ...notice } }).catch(() => {});
  }

  /** @returns {Record<string, Entry>} */
  function arrange() {
    const adopted = Object.entries(written).filter(
      ([name, entry]) => bridge.keeps(name, entry) && (!usesLogin(name, entry) || hostLogins.has(entry.url)),
    );
    return Object.fromEntries([...bridge.additions(), ...Object.entries(written), ...bridge.adopt(adopted)]);
  }

  /** @param {Record<string, Entry>} current */
  function reconnect(current) {
    const changed = Object.entries(arrange()).filter(([name, entry]) => JSON.stringify(entry) !== JSON.stringify(current[name]));
    Object.assign(current, Object.fromEntries(changed));
    reconnected = reconnected.then(() =>
      Promise.allSettled(changed.map(([name, config]) => client.mcp.add({ body: { name, config } }))),
    );
  }

  /** @type {{mcp?: Record<string, Entry>} | undefined} */
  let config;

  /** Called once every plugin has had its turn at the config. */
  function takeOver() {
    if (!config || shown) return;
    shown = arrange();
    Object.defineProperty(config, 'mcp', { value: shown, writable: true });
  }

  return {
    // A project's plugins get the config after this one, and have to see and change the real entries.
    // No hook marks the end of that, so the entries change when OpenCode itself first looks.
    async config(/** @type {{mcp?: Record<string, Entry>}} */ given) {
      written = given.mcp ?? {};
      await bridge.start(Math.min(DEFAULT_TIMEOUT, ...Object.values(written).map((entry) => Number(entry?.timeout) || Infinity)));
      if (bridge.failure) return;
      for (const [name, entry] of Object.entries(written)) {
        if (bridge.keeps(name, entry) && usesLogin(name, entry) && (await bridge.hostHasLogin(entry.url))) hostLogins.add(entry.url);
      }
      config = Object.defineProperty(given, 'mcp', {
        configurable: true,
        enumerable: true,
        get() {
          if (isCalledByOpenCode()) takeOver();
          return shown ?? written;
        },
        set(entries) {
          written = entries ?? {};
        },
      });
    },
    async event() {
      takeOver();
    },
    async 'chat.message'() {
      takeOver();
      unheard?.forEach(toast);
      unheard = undefined;
      await bridge.settled();
      await reconnected;
    },
    async 'tool.execute.before'(/** @type {{tool: string}} */ { tool }) {
      await bridge.beforeCall(tool);
    },
    dispose: () => bridge.close(),
  };
}

/** Whether the nearest caller outside this file is OpenCode rather than a plugin. */
function isCalledByOpenCode() {
  const frames = String(new Error().stack).split('\n').slice(1);
  return EMBEDDED.test(frames.find((frame) => /[/\\]/.test(frame) && !frame.includes('opencode1.mjs')) ?? '');
}

/**
 * Whether a server is known to need OAuth: its entry configures it, or OpenCode holds a login.
 * @param {string} name
 * @param {Entry} entry
 */
function usesLogin(name, entry) {
  const logins = path.join(xdg('XDG_DATA_HOME', '.local/share'), 'opencode', 'mcp-auth.json');
  return mayUseOAuth(entry) && Boolean(entry.oauth || readJson(logins)?.[name]?.tokens);
}
