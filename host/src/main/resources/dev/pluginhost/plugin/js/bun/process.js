// Makes this process what a realm is on GraalJS: the host hears of its exit, its waits and its ports.
import { ask, end, waiting } from './host.js';

const { Bun } = /** @type {any} */ (globalThis);
/** Set by the host for Bun itself, and not for the plugin or its children. */
const WORKER_VARIABLES = ['BUN_BE_BUN', 'NODE_PATH'];

/** Node's modules in Bun go through these functions too. @param {string} name @param {(original: Function, ...args: any[]) => unknown} wrapper */
function wrap(name, wrapper) {
  const original = Bun[name];
  Bun[name] = (/** @type {unknown[]} */ ...args) => wrapper(original, ...args);
}

/** Without an `env`, Bun would pass on the one that it was started with. @param {Function} spawn @param {any} first @param {any} [second] */
function spawnWithEnvironment(spawn, first, second) {
  const options = Array.isArray(first) ? { ...second, cmd: first } : first;
  const env = options?.env ?? process.env;
  // A plugin that starts this very program means Bun, even where that is OpenCode's.
  return spawn({ ...options, env: options?.cmd?.[0] === process.execPath ? { ...env, BUN_BE_BUN: '1' } : env });
}

/** @param {Function} listen @param {any} options @param {unknown} port */
function listenInTurn(listen, options, port) {
  const address = options?.unix ?? Number(port);
  if (address) ask('LISTEN', { address: String(address) });
  return listen(options);
}

/** @param {{directory: string, environment: Record<string, string>}} spec */
export function adaptProcess({ directory, environment }) {
  process.chdir(directory);
  for (const name of WORKER_VARIABLES) {
    if (name in environment) process.env[name] = environment[name];
    else delete process.env[name];
  }
  process.exit = (code) => end(`it called process.exit(${code ?? process.exitCode ?? 0})`);
  wrap('spawn', spawnWithEnvironment);
  wrap('spawnSync', (spawn, first, second) => waiting(() => spawnWithEnvironment(spawn, first, second)));
  wrap('sleepSync', (sleep, millis) => waiting(() => sleep(millis)));
  wrap('listen', (listen, options) => listenInTurn(listen, options, options?.port));
  wrap('serve', (serve, options) => listenInTurn(serve, options, options?.port ?? process.env.PORT ?? 3000));
}
