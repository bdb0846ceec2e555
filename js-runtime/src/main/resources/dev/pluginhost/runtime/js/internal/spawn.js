// What node:child_process and Bun.spawn share: finding the program and starting it.
const path = require('../node/path.js');
const state = require('./state.js');
const { codedError, invalidType, invalidValue, systemError } = require('./errors.js');
const { pathText } = require('./fs/calls.js');
const { signalName, signalNumber } = require('./process-control.js');
const { which } = require('./which.js');

/** Many programs fail without these, so a child gets them whatever its environment. */
const NEEDED_ON_WINDOWS =
  'HOMEDRIVE HOMEPATH LOGONSERVER PATH SYSTEMDRIVE SYSTEMROOT TEMP USERDOMAIN USERNAME USERPROFILE WINDIR'.split(' ');

/**
 * @typedef {object} Launch
 * @property {string} file
 * @property {string[]} args
 * @property {unknown[]} stdio for each of the three streams a name, a descriptor, a stream or `{file}`;
 *   `merge` sends the errors where the output goes
 * @property {any} [cwd]
 * @property {Record<string, unknown>} [env]
 * @property {boolean} [detached]
 * @property {boolean} [verbatim] on Windows, whether the arguments are quoted already
 */

/**
 * The descriptor that an entry of `stdio` stands for, if any.
 * @param {any} entry
 * @param {number} index
 * @returns {number | undefined}
 */
function descriptorOf(entry, index) {
  if (entry === 'inherit') return index;
  return typeof entry === 'number' ? entry : (entry?.fd ?? undefined);
}

/**
 * The JVM's own streams are not the realm's, so inherited output is piped and passed on.
 * @param {any} entry
 * @param {number} index
 */
function redirection(entry, index) {
  if (typeof entry.file === 'string') return entry.file;
  const descriptor = descriptorOf(entry, index);
  if (descriptor === undefined) return entry === 'ignore' || entry === 'merge' ? entry : 'pipe';
  if (descriptor > 2) return require('./fs/descriptors.js').pathOf(descriptor);
  return index === 0 ? 'ignore' : 'inherit';
}

/** @param {Record<string, unknown>} env */
function environmentOf(env) {
  /** @type {Record<string, string>} */
  const strings = {};
  for (const name in env) if (env[name] !== undefined) strings[name] = String(env[name]);
  return state.windows ? forWindows(strings) : strings;
}

/**
 * As in Node, the name that sorts first wins among those that differ only in case. So the PATH of
 * `{...process.env, PATH}` replaces the system's Path.
 * @param {Record<string, string>} given
 */
function forWindows(given) {
  const inherited = NEEDED_ON_WINDOWS.map((name) => [name, state.env[name]]);
  const entries = new Map();
  for (const [name, value] of [
    ...Object.keys(given)
      .sort()
      .map((name) => [name, given[name]]),
    ...inherited,
  ]) {
    const key = name?.toUpperCase();
    if (value !== undefined && !entries.has(key)) entries.set(key, [name, value]);
  }
  return Object.fromEntries(entries.values());
}

/** @param {string} file @param {Record<string, string>} env @param {string} cwd */
function locate(file, env, cwd) {
  const variable = Object.keys(env).find((name) => (state.windows ? name.toUpperCase() : name) === 'PATH');
  const program = which(file, { PATH: variable ? env[variable] : '/usr/bin:/bin', cwd });
  if (program === null)
    throw codedError(
      !state.windows && file.includes('/') && binding('files').exists(path.resolve(cwd, file)) ? 'EACCES' : 'ENOENT',
      file,
    );
  return program;
}

/** A running child, which knows the signal that it was sent. */
class Started {
  /** @type {number[]} */
  #signalsSent = [];

  /** @param {Launch} launch @param {string} syscall */
  constructor({ file, args, stdio, cwd, env = state.env, detached = false, verbatim = false }, syscall) {
    if (typeof file !== 'string') throw invalidType('file', 'string', file);
    if (file === '' || [file, ...args].some((word) => word.includes('\0'))) throw invalidValue('args', [file, ...args]);
    if (stdio.slice(3).some((entry) => entry && entry !== 'ignore')) {
      throw require('./unsupported.js').unsupported('A child process with an IPC channel or more than three streams');
    }
    const directory = path.resolve(cwd ? pathText(cwd) : '.');
    const environment = environmentOf(env);
    this.stdio = [0, 1, 2].map((index) => stdio[index] ?? 'pipe');
    try {
      const command = [locate(file, environment, directory), ...args];
      const streams = this.stdio.map(redirection);
      this.child = binding('processes').spawn(command, directory, environment, streams, detached, verbatim);
    } catch (error) {
      throw systemError(error.code, `${syscall} ${file}`, `${syscall} ${file} ${error.code}`, {
        path: file,
        spawnargs: args,
      });
    }
  }

  /**
   * Whether the script itself reads or writes this stream.
   * @param {number} index
   */
  isPiped(index) {
    return this.stdio[index] === 'pipe' || this.stdio[index] === 'overlapped';
  }

  /**
   * The realm's own stream that this one is passed on to, if any.
   * @param {number} index
   */
  inheritedAs(index) {
    const descriptor = descriptorOf(this.stdio[index], index);
    return index > 0 && (descriptor === 1 || descriptor === 2) ? descriptor : undefined;
  }

  /** Passes on inherited output for as long as any comes. Resolves once the child's own has been. */
  async forwardOutput() {
    const forward = async (/** @type {number} */ index) => {
      const descriptor = this.inheritedAs(index);
      if (!descriptor) return;
      const output = require('./stdio.js').createOutput(descriptor);
      for (let chunk; (chunk = await this.child.read(index).catch(() => null));) output.write(chunk);
    };
    if (this.inheritedAs(1) || this.inheritedAs(2))
      await Promise.race([Promise.all([forward(1), forward(2)]), this.child.outputDue()]);
  }

  /** @param {string | number} [signal] */
  kill(signal = 'SIGTERM') {
    const sent = this.child.signal(signalNumber(signal));
    if (sent) this.#signalsSent.push(signalNumber(signal));
    return sent;
  }

  /**
   * Java reports death by a signal as the status 128 plus its number, which a shell may also exit
   * with. It is taken for a signal if we sent that one, or if it is KILL or TERM.
   * @param {number} status
   * @returns {{code: number | null, signal: string | null}}
   */
  outcome(status) {
    const number = state.windows
      ? this.#signalsSent.findLast(Boolean)
      : [...this.#signalsSent, 9, 15].find((each) => each && each + 128 === status);
    return number ? { code: null, signal: signalName(number) } : { code: status >>> 0, signal: null };
  }

  /**
   * Blocks until the child has ended.
   * @param {Uint8Array} input
   * @param {{timeout?: number, maxBuffer?: number, killSignal?: string | number}} limits
   */
  communicate(input, { timeout, maxBuffer = Infinity, killSignal }) {
    const signal = signalNumber(killSignal ?? 'SIGTERM');
    const result = this.child.communicate(
      input,
      Math.ceil(timeout ?? 0),
      Math.min(Math.floor(maxBuffer), 2 ** 30),
      signal,
    );
    if (result.failure) this.#signalsSent.push(signal);
    const output = [null, result.stdout, result.stderr].map((bytes, index) => {
      const descriptor = this.inheritedAs(index);
      if (bytes?.length && descriptor) binding('realm').write(descriptor, require('./encoding.js').decode(bytes));
      return this.isPiped(index) ? bytes : null;
    });
    this.forwardOutput();
    return { ...this.outcome(result.status), output, failure: result.failure };
  }
}

module.exports = { Started };
