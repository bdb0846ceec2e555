const { Started } = require('../internal/spawn.js');
const { Hold, held } = require('../internal/loop.js');
const { asBuffer } = require('../internal/as-buffer.js');
const { bytesOf } = require('../web/blob.js');

/** @typedef {Record<string, any>} Options */

/**
 * Whether an entry of `stdio` is what to feed the child.
 * @param {unknown} entry
 * @returns {boolean}
 */
function isData(entry) {
  return typeof entry === 'object' && entry !== null;
}

/** @param {string[] | Options} command @param {Options} given @param {string} stderrDefault */
function start(command, given, stderrDefault) {
  /** @type {Options} */
  const options = Array.isArray(command) ? { ...given, cmd: command } : command;
  if (options.ipc || options.terminal)
    throw require('../internal/unsupported.js').unsupported('Bun.spawn with ipc or a terminal');
  const { cmd, cwd, env, detached, stdin = 'ignore', stdout = 'pipe', stderr = stderrDefault } = options;
  /** @type {any[]} */
  const entries = Object.assign([], options.stdio);
  for (const [index, entry] of [stdin, stdout, stderr].entries())
    if (entries[index] === undefined) entries[index] = entry;
  const fs = require('../internal/fs/descriptors.js').operations;
  /** @type {number[]} */
  const opened = [];
  const stdio = entries.map((entry, index) => {
    if (!isData(entry)) return entry ?? 'ignore';
    if (index === 0) return 'pipe';
    return entry.name === undefined ? 'inherit' : opened[opened.push(fs.openSync(entry.name, 'w')) - 1];
  });
  const [file, ...args] = cmd.map(String);
  try {
    const launch = { file, args, stdio, cwd, env, detached, verbatim: Boolean(options.windowsVerbatimArguments) };
    return { options, input: entries[0], started: new Started(launch, 'spawn') };
  } catch (error) {
    if (error.code === 'ENOENT' && !file.includes('/')) error.message = `Executable not found in $PATH: "${file}"`;
    throw error;
  } finally {
    opened.forEach((fd) => fs.closeSync(fd));
  }
}

/** Writes to a child's input in order. A child that has stopped reading is no error. */
class InputSink {
  #child;
  #written = Promise.resolve();

  /** @param {Child} child */
  constructor(child) {
    this.#child = child;
  }

  /** @param {unknown} chunk */
  write(chunk) {
    const bytes = new Uint8Array(bytesOf(chunk));
    this.#written = held(this.#written.then(() => this.#child.write(bytes)).catch(() => {}));
    return bytes.length;
  }

  async flush() {
    await this.#written;
    return 0;
  }

  async end() {
    await this.#written;
    await this.#child.closePipe(0);
    return 0;
  }

  /** @param {any} data bytes, a blob, a stream or a response */
  async feed(data) {
    try {
      const source = data.body ?? data;
      for await (const chunk of source[Symbol.asyncIterator] ? source : [source]) this.write(chunk);
    } finally {
      await this.end();
    }
  }
}

/**
 * Reads ahead without limit, as Bun does: scripts wait for a child's exit before they read.
 * @param {Child} child
 * @param {number} descriptor
 * @returns {() => Promise<Uint8Array | null>}
 */
function readAhead(child, descriptor) {
  /** @type {Promise<Uint8Array | null>[]} */
  const reads = [];
  function readNext() {
    const read = child.read(descriptor).catch(() => null);
    reads.push(read);
    read.then((chunk) => chunk && readNext());
  }
  readNext();
  return () => held(reads.shift() ?? Promise.resolve(null));
}

class Subprocess {
  /** @type {number | null} */
  exitCode = null;
  /** @type {string | null} */
  signalCode = null;
  #started;
  #hold = new Hold();

  /** @param {ReturnType<typeof start>} launch */
  constructor({ started, options, input }) {
    const { child } = (this.#started = started);
    this.pid = child.pid();
    this.stdin = input === 'pipe' ? new InputSink(child) : undefined;
    if (isData(input)) new InputSink(child).feed(input);
    for (const [name, descriptor] of Object.entries({ stdout: 1, stderr: 2 })) {
      const read = started.isPiped(descriptor) && readAhead(child, descriptor);
      const stream = () =>
        read ? require('../internal/pull-stream.js').pullStream(read, () => child.closePipe(descriptor)) : undefined;
      require('../internal/lazy.js').defineLazy(this, name, stream);
    }
    started.forwardOutput();
    this.exited = this.#awaitExit(options);
  }

  /** @param {Options} options */
  async #awaitExit({ timeout, killSignal, signal, onExit }) {
    const kill = () => this.kill(killSignal);
    const timer = timeout ? setTimeout(kill, timeout) : undefined;
    if (signal?.aborted) kill();
    signal?.addEventListener('abort', kill);
    this.#hold.setActive(true);
    const status = await this.#started.child.exited();
    this.#hold.setActive(false);
    clearTimeout(timer);
    signal?.removeEventListener('abort', kill);
    ({ code: this.exitCode, signal: this.signalCode } = this.#started.outcome(status));
    if (onExit) queueMicrotask(() => onExit(this, this.exitCode, this.signalCode));
    return status;
  }

  get killed() {
    return this.exitCode !== null || this.signalCode !== null;
  }

  /** @param {string | number} [signal] */
  kill(signal) {
    this.#started.kill(signal);
  }

  ref() {
    this.#hold.setReferenced(true);
  }

  unref() {
    this.#hold.setReferenced(false);
  }

  async [Symbol.asyncDispose]() {
    this.kill();
    await this.exited;
  }
}

/** @param {string[] | Options} command @param {Options} [options] */
function spawn(command, options = {}) {
  return new Subprocess(start(command, options, 'inherit'));
}

/** @param {string[] | Options} command @param {Options} [given] */
function spawnSync(command, given = {}) {
  const { started, options, input } = start(command, given, 'pipe');
  const { code, signal, output, failure } = started.communicate(bytesOf(isData(input) ? input : ''), options);
  const [, stdout, stderr] = output.map((bytes) => (bytes ? asBuffer(bytes) : undefined));
  return {
    exitCode: code,
    success: code === 0,
    stdout,
    stderr,
    pid: started.child.pid(),
    ...(signal && { signalCode: signal }),
    ...(options.timeout && { exitedDueToTimeout: failure === 'ETIMEDOUT' }),
  };
}

module.exports = { spawn, spawnSync };
