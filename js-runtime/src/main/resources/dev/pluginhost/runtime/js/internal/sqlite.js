// What bun:sqlite and node:sqlite share.
const path = require('../node/path.js');

const NO_LIMIT = 2 ** 31 - 1;

/** Literals, quoted names and comments, which are passed over, and then parameters. */
const TOKENS = /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--.*|\/\*[^]*?\*\/|[\p{L}_][\p{L}\w$]*|(\?\d*|[:@$][\p{L}\w]+)/gu;

/**
 * JDBC does not tell a statement's parameter names, so they are found as SQLite would.
 * @param {string} sql
 * @returns {string[]}
 */
function parameterNames(sql) {
  /** @type {string[]} */
  const names = [];
  for (const [, name] of sql.matchAll(TOKENS)) {
    if (name?.[0] === '?' && name.length > 1) names[Number(name.slice(1)) - 1] = name;
    else if (name === '?' || (name && !names.includes(name))) names.push(name);
  }
  return Array.from(names, (name) => name ?? '?');
}

/**
 * The first statement, which must not be a trigger, and whatever follows it.
 * @param {string} sql
 */
function splitFirst(sql) {
  const end = sql.replace(TOKENS, (token) => ' '.repeat(token.length)).indexOf(';');
  return end < 0 ? [sql, ''] : [sql.slice(0, end), sql.slice(end + 1)];
}

/** @param {unknown} value */
function toSql(value) {
  if (value == null || ['string', 'number', 'bigint'].includes(typeof value) || ArrayBuffer.isView(value)) return value;
  if (typeof value === 'boolean') return Number(value);
  throw new TypeError('Binding expected string, TypedArray, boolean, number, bigint or null');
}

/** @param {unknown} value */
function isNamed(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

class Connection {
  /** @type {NativeDatabase | undefined} */
  #native;
  #translate;
  /** @type {Query | undefined} */
  #counters;

  /**
   * @param {string} file
   * @param {{readOnly: boolean, create: boolean, strict?: boolean}} mode strict refuses a named parameter without a value
   * @param {(error: Error & {code: string}) => Error} translate makes the module's own kind of error
   */
  constructor(file, { readOnly, create, strict = false }, translate) {
    this.strict = strict;
    this.#translate = translate;
    const location = file === '' || file === ':memory:' ? null : path.resolve(file);
    this.#native = this.#translating(() => binding('sqlite').open(location, readOnly, create));
  }

  get isOpen() {
    return this.#native !== undefined;
  }

  /** @template T @param {() => T} action */
  #translating(action) {
    try {
      return action();
    } catch (error) {
      throw error.code?.startsWith('SQLITE_') ? this.#translate(error) : error;
    }
  }

  /** @template T @param {(database: NativeDatabase) => T} action */
  use(action) {
    const database = this.#native;
    if (!database) throw new RangeError('Cannot use a closed database');
    return this.#translating(() => action(database));
  }

  /** @param {string} sql */
  execute(sql) {
    this.use((database) => database.execute(sql));
  }

  /** SQLite refuses to begin a transaction inside another, and JDBC offers no other way to ask. */
  get inTransaction() {
    try {
      this.execute('BEGIN; COMMIT');
      return false;
    } catch {
      return this.isOpen;
    }
  }

  /**
   * Runs a change, and tells what it changed.
   * @param {() => void} change
   * @param {boolean} exact
   */
  measure(change, exact) {
    this.#counters ??= new Query(this, 'SELECT total_changes(), last_insert_rowid()');
    const [[before]] = this.#counters.rows([]);
    change();
    const [[after, lastInsertRowid]] = this.#counters.rows([], exact);
    return { changes: Number(after) - before, lastInsertRowid };
  }

  close() {
    this.#native?.close();
    this.#native = undefined;
  }
}

class Query {
  #connection;
  #native;

  /** @param {Connection} connection @param {string} sql */
  constructor(connection, sql) {
    this.#connection = connection;
    this.#native = connection.use((database) => database.prepare(sql));
    this.columns = this.#native.columns();
    this.parameters = parameterNames(sql);
  }

  /** @param {any[]} args an object of named values, with or without their prefixes; positional values; or both */
  #bind(args) {
    if (this.parameters.length === 0) return [];
    const named = isNamed(args[0]) ? args[0] : undefined;
    const positional = args.slice(named ? 1 : 0).flatMap((each) => (Array.isArray(each) ? each : [each]));
    if (!named && positional.length > 0 && positional.length !== this.parameters.length) {
      throw new Error(`SQLite query expected ${this.parameters.length} values, received ${positional.length}`);
    }
    return this.parameters.map((name) => toSql(named && name !== '?' ? this.#lookUp(named, name) : positional.shift()));
  }

  /** @param {Record<string, unknown>} named @param {string} name with its prefix */
  #lookUp(named, name) {
    const bare = name.slice(1);
    if (this.#connection.strict && !(name in named || bare in named)) throw new Error(`Missing parameter "${bare}"`);
    return named[name] ?? named[bare];
  }

  /** @param {unknown[]} args @returns {any[][]} */
  rows(args, exact = false, limit = NO_LIMIT) {
    const rows = this.#connection.use(() => this.#native.query(this.#bind(args), limit, exact));
    return exact ? rows.map((row) => row.map((cell) => (cell?.digits ? BigInt(cell.digits) : cell))) : rows;
  }

  /** @param {unknown[]} args @param {object | null} prototype @param {boolean} exact @param {number} [limit] */
  objects(args, prototype, exact, limit) {
    return this.rows(args, exact, limit).map((row) =>
      Object.setPrototypeOf(Object.fromEntries(this.columns.map((name, i) => [name, row[i]])), prototype),
    );
  }

  /** @param {unknown[]} args @param {boolean} exact */
  run(args, exact) {
    return this.#connection.measure(() => this.rows(args), exact);
  }
}

module.exports = { Connection, Query, splitFirst };
