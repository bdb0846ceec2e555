// A Bun worker: one plugin, run by the same adapter as on GraalJS. This is its PluginRealm.
import * as adapter from '../adapter/main.js';
import { cells, link, send } from './host.js';
import { followImports, watchLoadedFiles, watchMissing } from './imports.js';
import { supplyPackages } from './packages.js';
import { adaptProcess } from './process.js';
import { Cell } from './shared.js';

/** @import { Attachments, Port } from '../adapter/types.js' */
/** @typedef {{directory: string, environment: Record<string, string>, busyLimit: number, declaredPackages: string[]}} RealmSpec */

const MAX_MESSAGE_CHARS = 32 << 20;
const LONGEST_HEARTBEAT_MILLIS = 500;
const { Bun } = /** @type {any} */ (globalThis);
const { parse, stringify } = JSON;

let mayHaveImported = false;

/** @param {RealmSpec} spec @returns {Port} */
const portFor = (spec) => ({
  send(json) {
    if (json.length > MAX_MESSAGE_CHARS) throw new Error(`A message to the host may have at most ${MAX_MESSAGE_CHARS} characters`);
    send('MESSAGE', json);
  },

  entryOf(entry) {
    adaptProcess(spec);
    supplyPackages(followImports(entry), spec.declaredPackages, watchMissing);
    return entry;
  },

  loaded() {
    watchLoadedFiles();
    link.postMessage({ loaded: true });
  },

  whenIdle(action) {
    link.unref();
    process.once('beforeExit', () => {
      link.ref();
      action();
    });
  },

  explain(thrown) {
    watchLoadedFiles();
    // Bun keeps the place of a syntax error apart from its message.
    const first = thrown instanceof AggregateError && thrown.errors[0]?.name === 'BuildMessage' ? thrown.errors[0] : thrown;
    if (first?.name !== 'BuildMessage' || !first.position) return undefined;
    const { file, line, column } = first.position;
    return `${file}:${line}:${column}: ${first.message}`;
  },
});

/** @param {string[]} values @returns {Attachments} */
const attachments = (values) => ({
  isText: (index) => values[index].startsWith('"'),
  text: (index) => parse(values[index]),
  json: (index) => values[index],
  quote: (text) => stringify(text),
});

/** Tells the adapter of an error that the plugin has no handler of its own for. @param {'uncaughtException' | 'unhandledRejection'} event @param {string} kind */
function reportStray(event, kind) {
  process.on(event, (/** @type {any} */ thrown) => {
    if (process.listenerCount(event) === 1) adapter.strayError(kind, String(thrown?.message ?? Bun.inspect(thrown)), String(thrown?.stack ?? ''));
  });
}

function heartbeat() {
  Atomics.add(cells, Cell.HEARTBEAT, 1);
  if (mayHaveImported) watchLoadedFiles();
  mayHaveImported = false;
}

/** @type {Record<string, (json: string) => void>} */
const FRAMES = {
  OPEN(json) {
    /** @type {RealmSpec} */
    const spec = parse(json);
    adapter.connect(portFor(spec));
    reportStray('uncaughtException', 'Uncaught exception');
    reportStray('unhandledRejection', 'Unhandled rejection');
    setInterval(heartbeat, Math.min(LONGEST_HEARTBEAT_MILLIS, spec.busyLimit / 4)).unref();
  },
  MESSAGE(json) {
    const [message, ...large] = json.split('\t');
    adapter.receive(message, large.length ? attachments(large) : undefined);
  },
  EVENT(json) {
    Atomics.sub(cells, Cell.EVENTS, 1);
    adapter.receive(json);
  },
};

link.on('message', ([kind, json]) => {
  Atomics.add(cells, Cell.HEARTBEAT, 1);
  mayHaveImported = true;
  FRAMES[kind](json);
});
link.on('error', (error) => {
  console.error(`error: its link to the host failed: ${error}`);
  process.kill(process.pid, 'SIGKILL');
});
