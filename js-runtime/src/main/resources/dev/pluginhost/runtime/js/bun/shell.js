// Bun's $: a small shell of its own, which is the same on every system. Only what is beyond it needs bash.
const path = require('../node/path.js');
const state = require('../internal/state.js');
const { held } = require('../internal/loop.js');
const { run: interpret } = require('./shell/interpreter.js');
const { parse } = require('./shell/parser.js');
const { Scope } = require('./shell/scope.js');
const { Collector, NOTHING } = require('./shell/streams.js');

/** @typedef {{cwd?: string, env?: Record<string, string | undefined>, throws: boolean, quiet?: boolean}} Settings */

class ShellOutput {
  /** @param {number} exitCode @param {Buffer} stdout @param {Buffer} stderr */
  constructor(exitCode, stdout, stderr) {
    this.exitCode = exitCode;
    this.stdout = stdout;
    this.stderr = stderr;
  }

  /** @param {BufferEncoding} [encoding] */
  text(encoding) {
    return this.stdout.toString(encoding);
  }

  json() {
    return JSON.parse(this.text());
  }

  bytes() {
    return new Uint8Array(this.stdout);
  }

  arrayBuffer() {
    return this.bytes().buffer;
  }

  blob() {
    return new Blob([this.bytes()]);
  }
}

const READERS = /** @type {const} */ (['text', 'json', 'bytes', 'arrayBuffer', 'blob']);

class ShellError extends Error {
  name = 'ShellError';

  /** @param {ShellOutput} output */
  constructor(output) {
    super(`Failed with exit code ${output.exitCode}`);
    Object.assign(this, output);
  }
}

/** @param {ReturnType<typeof parse>} script @param {Settings} settings */
async function run(script, { cwd, env, throws, quiet = false }) {
  const directory = path.resolve(cwd ? require('../internal/fs/calls.js').pathText(cwd) : '.');
  if (cwd) require('../internal/fs/sync.js').accessSync(directory);
  const scope = new Scope(directory, env ? { PATH: state.env.PATH, ...env } : state.env);
  const [stdout, stderr] = [1, 2].map(
    (descriptor) => new Collector(quiet ? undefined : require('../internal/stdio.js').createOutput(descriptor)),
  );
  const exitCode = await held(interpret(script, scope, { stdin: NOTHING, stdout, stderr }));
  const output = new ShellOutput(exitCode, stdout.buffer(), stderr.buffer());
  if (throws && exitCode !== 0) throw new ShellError(output);
  return output;
}

/** A command, which starts when it is first awaited. */
class ShellPromise {
  #command;
  #settings;
  /** @type {Promise<ShellOutput> | undefined} */
  #running;

  /** @param {ReturnType<typeof parse>} command @param {Settings} settings */
  constructor(command, settings) {
    this.#command = command;
    this.#settings = settings;
  }

  /** @param {Partial<Settings>} change */
  #with(change) {
    Object.assign(this.#settings, change);
    return this;
  }

  /** @param {string} cwd */
  cwd(cwd) {
    return this.#with({ cwd });
  }

  /** @param {Settings['env']} env */
  env(env) {
    return this.#with({ env });
  }

  quiet(quiet = true) {
    return this.#with({ quiet });
  }

  nothrow() {
    return this.#with({ throws: false });
  }

  /** @param {boolean} throws */
  throws(throws) {
    return this.#with({ throws });
  }

  #start() {
    return (this.#running ??= run(this.#command, this.#settings));
  }

  /** @param {(output: ShellOutput) => unknown} [fulfilled] @param {(error: unknown) => unknown} [rejected] */
  then(fulfilled, rejected) {
    return this.#start().then(fulfilled, rejected);
  }

  /** @param {(error: unknown) => unknown} rejected */
  catch(rejected) {
    return this.#start().catch(rejected);
  }

  /** @param {() => void} action */
  finally(action) {
    return this.#start().finally(action);
  }

  async *lines() {
    yield* (await this.quiet().#start()).text().split(state.windows ? /\r?\n/ : '\n');
  }
}

for (const name of READERS) {
  /** @this {ShellPromise} @param {BufferEncoding} [encoding] */
  const read = function (encoding) {
    return this.quiet().then((output) => output[name](encoding));
  };
  Reflect.set(ShellPromise.prototype, name, read);
  Reflect.set(ShellError.prototype, name, ShellOutput.prototype[name]);
}

/** @param {unknown} text */
function escape(text) {
  return /^[\w./:@%+-]+$/.test(String(text)) ? String(text) : `"${String(text).replace(/["$\\`]/g, '\\$&')}"`;
}

/**
 * Makes a tag function with settings of its own. Also called with `new`.
 * @returns {any}
 */
function Shell() {
  /** @type {Settings} */
  const defaults = { throws: true };
  /** @param {TemplateStringsArray} texts @param {unknown[]} values */
  const shell = (texts, ...values) => {
    if (!Array.isArray(texts)) throw new Error("Please use '$' as a tagged template function: $`cmd arg1 arg2`");
    return new ShellPromise(parse(texts.raw ?? texts, values), { ...defaults });
  };
  /** @param {Partial<Settings>} change */
  const configure = (change) => Object.assign(defaults, change) && shell;
  return Object.assign(shell, {
    Shell,
    ShellError,
    ShellPromise,
    escape,
    braces: (/** @type {string} */ pattern) => require('../internal/glob.js').expandBraces(pattern),
    cwd: (/** @type {string | undefined} */ cwd) => configure({ cwd }),
    env: (/** @type {Settings['env']} */ env) => configure({ env }),
    nothrow: () => configure({ throws: false }),
    throws: (/** @type {boolean} */ throws) => configure({ throws }),
  });
}

module.exports = { $: Shell() };
