const EventEmitter = require('../node/events.js');
const { Started } = require('./spawn.js');
const { asBuffer } = require('./as-buffer.js');
const { abortError } = require('./errors.js');
const { Hold, held, nextTick, whenSettled } = require('./loop.js');

const streams = () => require('../node/stream.js');

/** @param {Child} child @param {number} descriptor */
function outputOf(child, descriptor) {
  const hold = new Hold();
  const readable = new (streams().Readable)({
    read() {
      hold.setActive(true);
      const deliver = (/** @type {Uint8Array | null} */ chunk) => {
        hold.setActive(false);
        this.push(chunk && asBuffer(chunk));
      };
      whenSettled(child.read(descriptor), deliver, () => deliver(null));
    },
    destroy(error, done) {
      hold.setActive(false);
      child.closePipe(descriptor);
      done(error);
    },
  });
  // Start at once, so that a child whose little output nobody reads can still end.
  readable.read(0);
  return Object.assign(readable, { ref: () => hold.setReferenced(true), unref: () => hold.setReferenced(false) });
}

/**
 * Stands in for sharing a descriptor with a stream of the script's, which outlives the child.
 * Resolves once that stream has all that the child wrote, as it has in Node when the child exits.
 * @param {Child} child
 * @param {number} descriptor
 * @param {any} shared
 */
async function shareOutput(child, descriptor, shared) {
  const output = outputOf(child, descriptor);
  const closed = new Promise((done) => output.once('close', done));
  output.pipe(shared, { end: false });
  await child.exited();
  // The rest is no more than a pipe holds, so it need not wait for a slow reader.
  output.unpipe(shared);
  output.on('data', (/** @type {Uint8Array} */ chunk) => shared.writable && shared.write(chunk)).resume();
  await Promise.race([closed, child.outputDue()]);
  output.removeAllListeners('data');
  if (shared.writable && output.readable) output.pipe(shared, { end: false });
}

/** @param {Child} child */
function inputOf(child) {
  const writable = new (streams().Writable)({
    write: (chunk, _, done) => whenSettled(held(child.write(chunk)), () => done(), done),
    destroy(error, done) {
      child.closePipe(0);
      done(error);
    },
  });
  return Object.assign(writable, { readable: false });
}

class ChildProcess extends EventEmitter {
  /** @type {number | null} */
  exitCode = null;
  /** @type {string | null} */
  signalCode = null;
  killed = false;
  connected = false;
  #hold = new Hold();
  /** @type {InstanceType<typeof Started> | undefined} */
  #started;

  /**
   * @param {import('./spawn.js').Launch} launch
   * @param {{timeout?: number, killSignal?: string, signal?: AbortSignal}} options
   */
  constructor(launch, options) {
    super();
    this.spawnfile = launch.file;
    this.spawnargs = [launch.file, ...launch.args];
    /** @type {any[]} */
    this.stdio = this.#start(launch);
    this.stdin = this.stdio[0];
    this.stdout = this.stdio[1];
    this.stderr = this.stdio[2];
    this.pid = this.#started?.child.pid();
    if (this.#started) this.#enforce(options);
  }

  /** @param {import('./spawn.js').Launch} launch */
  #start(launch) {
    let started;
    try {
      started = this.#started = new Started(launch, 'spawn');
    } catch (error) {
      if (!error.syscall) throw error;
      return this.#failToStart(launch, error);
    }
    const { child } = started;
    const exited = child.exited();
    /** @type {Promise<unknown>[]} */
    const shared = [];
    const stdio = started.stdio.map((/** @type {any} */ entry, index) => {
      if (started.isPiped(index)) return index === 0 ? inputOf(child) : outputOf(child, index);
      if (typeof entry !== 'object' || entry.fd != null) return null;
      if (index === 0) this.#shareInput(entry, inputOf(child));
      else shared.push(shareOutput(child, index, entry));
      return null;
    });
    this.#hold.setActive(true);
    nextTick(() => this.emit('spawn'));
    const drained = [
      started.forwardOutput(),
      ...stdio.slice(1).map((stream) => stream && new Promise((done) => stream.once('close', done))),
    ];
    whenSettled(
      shared.length ? Promise.all(shared).then(() => exited) : exited,
      (status) => this.#exit(started.outcome(status), drained),
      (error) => this.emit('error', error),
    );
    return stdio;
  }

  /**
   * @param {any} shared a stream of the script's, which outlives the child
   * @param {any} pipe
   */
  #shareInput(shared, pipe) {
    // A child need not read all of its input.
    shared.pipe(pipe.on('error', () => {}));
    this.once('exit', () => shared.unpipe(pipe));
  }

  /** @param {import('./spawn.js').Launch} launch @param {Error & {errno: number}} error */
  #failToStart({ stdio }, error) {
    nextTick(() => {
      this.exitCode = error.errno;
      this.emit('error', error);
      setImmediate(() => this.emit('close', error.errno, null));
    });
    return [0, 1, 2].map((index) => {
      if ((stdio[index] ?? 'pipe') !== 'pipe') return null;
      return index === 0 ? new (streams().PassThrough)().resume() : new (streams().PassThrough)().end();
    });
  }

  /** @param {{timeout?: number, killSignal?: string, signal?: AbortSignal}} options */
  #enforce({ timeout, killSignal, signal }) {
    const timer = timeout ? setTimeout(() => this.kill(killSignal), timeout) : undefined;
    const abort = () => this.kill(killSignal) && this.emit('error', abortError(signal));
    if (signal?.aborted) nextTick(abort);
    signal?.addEventListener('abort', abort, { once: true });
    this.once('exit', () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    });
  }

  /** @param {{code: number | null, signal: string | null}} outcome @param {unknown[]} drained */
  #exit({ code, signal }, drained) {
    this.exitCode = code;
    this.signalCode = signal;
    this.stdin?.destroy();
    const close = () => {
      this.#hold.setActive(false);
      this.emit('close', code, signal);
    };
    whenSettled(Promise.all(drained), close, close);
    nextTick(() => [this.stdout, this.stderr].forEach((stream) => stream?.readableFlowing === null && stream.resume()));
    this.emit('exit', code, signal);
  }

  /** @param {string | number} [signal] */
  kill(signal) {
    const sent = this.#started?.kill(signal) ?? false;
    this.killed ||= sent;
    return sent;
  }

  ref() {
    this.#hold.setReferenced(true);
  }

  unref() {
    this.#hold.setReferenced(false);
  }

  [Symbol.dispose]() {
    this.kill();
  }
}

module.exports = { ChildProcess };
