const EventEmitter = require('./events.js');
const state = require('../internal/state.js');
const { builtin } = require('../internal/builtins.js');
const { defineLazy, lazyExports, lazyProxy } = require('../internal/lazy.js');
const { guarded, nextTick, reportTo } = require('../internal/loop.js');

const realm = binding('realm');
const os = binding('os');

/** The releases whose interfaces this runtime follows. */
const NODE_VERSION = '22.14.0';
const BUN_VERSION = '1.3.0';

/** @type {InstanceType<typeof EventEmitter> & Record<string, any>} */
const process = new EventEmitter();
let exiting = false;
let umask = 0o022;

/** @param {[number, number]} [since] */
function hrtime([seconds, nanos] = [0, 0]) {
  const elapsed = realm.now() - seconds * 1e9 - nanos;
  return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}
hrtime.bigint = () => BigInt(realm.now());

/** @param {number | string} [code] */
function exit(code = process.exitCode ?? 0) {
  if (!exiting) {
    exiting = true;
    guarded(() => process.emit('exit', Number(code)));
  }
  realm.exit(Number(code) | 0);
}

function memoryUsage() {
  const { heapTotal, heapUsed } = os.memory();
  return { rss: heapTotal, heapTotal, heapUsed, external: 0, arrayBuffers: 0 };
}
memoryUsage.rss = () => memoryUsage().rss;

/** @param {string | Error} warning @param {string | {type?: string, code?: string}} [type] @param {string} [code] */
function emitWarning(warning, type, code) {
  const options = typeof type === 'object' ? type : { type, code };
  const error =
    warning instanceof Error
      ? warning
      : Object.assign(new Error(warning), { name: options.type ?? 'Warning', code: options.code });
  nextTick(() => {
    realm.write(2, `${error.name}: ${error.message}\n`);
    process.emit('warning', error);
  });
}

Object.assign(process, {
  title: 'bun',
  version: `v${NODE_VERSION}`,
  versions: { node: NODE_VERSION, bun: BUN_VERSION },
  release: { name: 'node' },
  config: { variables: {} },
  features: {},
  platform: state.platform,
  arch: os.arch(),
  pid: os.pid(),
  execArgv: [],
  exitCode: undefined,
  allowedNodeEnvironmentFlags: new Set(),
  cwd: () => state.directory,
  uptime: () => realm.now() / 1e9,
  cpuUsage: (since = { user: 0 }) => ({ user: Math.round(os.cpuMicros()) - since.user, system: 0 }),
  abort: () => realm.exit(134),
  getBuiltinModule: builtin,
  /**
   * Remembered, but without effect on new files.
   * @param {number} [mask]
   */
  umask(mask = umask) {
    const previous = umask;
    umask = mask;
    return previous;
  },
  emitWarning,
  exit,
  hrtime,
  memoryUsage,
  nextTick,
  ...lazyExports(() => require('../internal/process-control.js'), 'chdir'),
  ...lazyExports(() => require('../internal/env-file.js'), 'loadEnvFile'),
  /** @param {number} pid @param {string | number} [signal] */
  kill: (pid, signal) => require('../internal/process-control.js').kill(process, pid, signal),
  stdin: lazyProxy(() => require('../internal/stdio.js').createInput(), {}),
});

Object.defineProperty(process, 'env', {
  get: () => state.env,
  set(env) {
    state.env = env;
  },
  enumerable: true,
  configurable: true,
});
Object.defineProperty(process, Symbol.toStringTag, { value: 'process' });

defineLazy(process, 'ppid', () => os.parentPid());
defineLazy(process, 'stdout', () => require('../internal/stdio.js').createOutput(1));
defineLazy(process, 'stderr', () => require('../internal/stdio.js').createOutput(2));
defineLazy(process, 'execPath', () => require('../internal/which.js').findRuntime());
defineLazy(process, 'argv0', () => process.execPath);
defineLazy(process, 'argv', () => [process.execPath]);

for (const [index, kind] of ['uid', 'gid'].entries()) {
  process[`get${kind}`] = process[`gete${kind}`] = state.windows ? undefined : () => os.userIds()[index];
}

reportTo(process);

module.exports = process;
