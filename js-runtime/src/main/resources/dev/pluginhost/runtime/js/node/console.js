const realm = binding('realm');

/** @typedef {{write(text: string): unknown}} Output */

/** @param {unknown[]} args @returns {string} */
function format(args) {
  const plain = args.every((each) => typeof each === 'string' && (args.length === 1 || !each.includes('%')));
  return plain ? args.join(' ') : require('../internal/format.js').format(...args);
}

class Console {
  #stdout;
  #stderr;
  #indent = '';
  /** @type {Map<string, number>} */
  #counts = new Map();
  /** @type {Map<string, number>} */
  #started = new Map();

  /** @param {any} stdout a stream, or options that name the streams @param {Output} [stderr] */
  constructor(stdout, stderr) {
    this.#stdout = stdout.stdout ?? stdout;
    this.#stderr = stdout.stderr ?? stderr ?? this.#stdout;
    // Scripts pass these methods around without their object.
    for (const name of Object.getOwnPropertyNames(Console.prototype)) {
      if (name !== 'constructor') Reflect.set(this, name, Reflect.get(Console.prototype, name).bind(this));
    }
    Object.assign(this, {
      info: this.log,
      debug: this.log,
      dirxml: this.log,
      warn: this.error,
      groupCollapsed: this.group,
    });
  }

  /** @param {Output} output @param {unknown[]} args */
  #print(output, args) {
    const text = this.#indent + format(args);
    output.write(`${this.#indent ? text.replaceAll('\n', `\n${this.#indent}`) : text}\n`);
  }

  /** @param {unknown[]} args */
  log(...args) {
    this.#print(this.#stdout, args);
  }

  /** @param {unknown[]} args */
  error(...args) {
    this.#print(this.#stderr, args);
  }

  /** @param {unknown} value @param {object} [options] */
  dir(value, options) {
    this.#print(this.#stdout, [require('../internal/inspect.js').inspect(value, options)]);
  }

  /**
   * Prints the rows as `log` would, without drawing a grid.
   * @param {unknown} rows
   */
  table(rows) {
    this.#print(this.#stdout, [rows]);
  }

  /** @param {unknown[]} args */
  trace(...args) {
    const frames = String(new Error().stack).split('\n').slice(2);
    this.#print(this.#stderr, [[`Trace: ${format(args)}`, ...frames].join('\n')]);
  }

  /** @param {unknown} condition @param {unknown[]} args */
  assert(condition, ...args) {
    if (!condition) this.#print(this.#stderr, [`Assertion failed${args.length > 0 ? `: ${format(args)}` : ''}`]);
  }

  /** @param {unknown[]} label */
  group(...label) {
    if (label.length > 0) this.#print(this.#stdout, label);
    this.#indent += '  ';
  }

  groupEnd() {
    this.#indent = this.#indent.slice(2);
  }

  count(label = 'default') {
    const count = (this.#counts.get(label) ?? 0) + 1;
    this.#counts.set(label, count);
    this.#print(this.#stdout, [`${label}: ${count}`]);
  }

  countReset(label = 'default') {
    this.#counts.delete(label);
  }

  time(label = 'default') {
    this.#started.set(label, realm.now());
  }

  /** @param {string} label @param {unknown[]} args */
  timeLog(label = 'default', ...args) {
    const start = this.#started.get(label);
    if (start === undefined) return;
    this.#print(this.#stdout, ['%s: %sms', label, ((realm.now() - start) / 1e6).toFixed(3), ...args]);
  }

  timeEnd(label = 'default') {
    this.timeLog(label);
    this.#started.delete(label);
  }
}

/** In Node too, these act only on a terminal or in an inspector. */
function withoutEffect() {}

module.exports = Object.assign(
  new Console(
    { write: (/** @type {string} */ text) => realm.write(1, text) },
    { write: (text) => realm.write(2, text) },
  ),
  { Console, clear: withoutEffect, profile: withoutEffect, profileEnd: withoutEffect, timeStamp: withoutEffect },
);
