const { Connection, Query, splitFirst } = require('../internal/sqlite.js');
const { unsupportedFunction } = require('../internal/unsupported.js');

const constants = { SQLITE_OPEN_READONLY: 1, SQLITE_OPEN_READWRITE: 2, SQLITE_OPEN_CREATE: 4 };

class SQLiteError extends Error {
  name = 'SQLiteError';
}

class Statement {
  #query;
  #sql;
  #exact;
  /** @type {object} */
  #prototype = Object.prototype;
  /**
   * A call without values uses those of the call before.
   * @type {unknown[]}
   */
  #values;

  /**
   * @param {InstanceType<typeof Connection>} connection
   * @param {string} sql
   * @param {boolean} exact
   * @param {unknown[]} values
   */
  constructor(connection, sql, exact, values) {
    this.#query = new Query(connection, sql);
    this.#sql = sql;
    this.#exact = exact;
    this.#values = values;
    this.columnNames = this.#query.columns;
    this.paramsCount = this.#query.parameters.length;
  }

  /** @param {unknown[]} values */
  #bind(values) {
    if (values.length > 0) this.#values = values;
    return this.#values;
  }

  /** @param {unknown[]} values */
  all(...values) {
    return this.#query.objects(this.#bind(values), this.#prototype, this.#exact);
  }

  /** @param {unknown[]} values */
  get(...values) {
    return this.#query.objects(this.#bind(values), this.#prototype, this.#exact, 1)[0] ?? null;
  }

  /** @param {unknown[]} values */
  values(...values) {
    return this.#query.rows(this.#bind(values), this.#exact);
  }

  /** @param {unknown[]} values */
  iterate(...values) {
    return this.all(...values).values();
  }

  /** @param {unknown[]} values */
  run(...values) {
    return this.#query.run(this.#bind(values), this.#exact);
  }

  /** @param {Function} Type */
  as(Type) {
    this.#prototype = Type.prototype;
    return this;
  }

  safeIntegers(exact = true) {
    this.#exact = exact;
    return this;
  }

  /** A statement holds nothing between its runs. */
  finalize() {}

  toString() {
    return this.#sql;
  }

  [Symbol.iterator]() {
    return this.iterate();
  }

  [Symbol.dispose]() {}
}

class Database {
  static deserialize = unsupportedFunction('bun:sqlite Database.deserialize');
  loadExtension = unsupportedFunction('bun:sqlite Database.loadExtension');
  fileControl = unsupportedFunction('bun:sqlite Database.fileControl');
  #connection;
  #exact;
  /** @type {Map<string, Statement>} */
  #cache = new Map();

  /** @param {string} [filename] @param {any} [options] flags, or an object */
  constructor(filename = ':memory:', options = {}) {
    const flags = typeof options === 'number';
    const readOnly = Boolean(flags ? options & constants.SQLITE_OPEN_READONLY : options.readonly);
    const create = Boolean(flags ? options & constants.SQLITE_OPEN_CREATE : (options.create ?? !options.readwrite));
    const translate = (/** @type {Error & {code: string}} */ { message, code }) =>
      Object.assign(new SQLiteError(message), code === 'SQLITE_ERROR' ? {} : { code });
    this.filename = filename;
    this.#exact = Boolean(options.safeIntegers);
    const mode = { readOnly, create: create && !readOnly, strict: Boolean(options.strict) };
    this.#connection = new Connection(filename, mode, translate);
  }

  /** @param {string} [filename] @param {unknown} [options] */
  static open(filename, options) {
    return new Database(filename, options);
  }

  get inTransaction() {
    return this.#connection.inTransaction;
  }

  /** @param {string} sql @param {unknown[]} values */
  prepare(sql, ...values) {
    return new Statement(
      this.#connection,
      sql,
      this.#exact,
      values.filter((value) => value !== undefined),
    );
  }

  /**
   * As `prepare`, but the first few statements are kept.
   * @param {string} sql
   */
  query(sql) {
    const statement = this.#cache.get(sql) ?? this.prepare(sql);
    if (this.#cache.size < 20) this.#cache.set(sql, statement);
    return statement;
  }

  /**
   * Runs every statement. The values are for the first.
   * @param {string} sql
   * @param {unknown[]} values
   */
  run(sql, ...values) {
    const connection = this.#connection;
    const [first, rest] = values.flat().length > 0 ? splitFirst(sql) : ['', sql];
    return connection.measure(() => {
      if (first) new Query(connection, first).rows(values);
      if (rest.trim()) connection.execute(rest);
    }, this.#exact);
  }

  /** @param {string} sql @param {unknown[]} values */
  exec(sql, ...values) {
    return this.run(sql, ...values);
  }

  /** @param {Function} action */
  transaction(action) {
    const connection = this.#connection;
    /** @param {string} kind */
    const wrap = (kind) =>
      /** @this {unknown} */ function transact(/** @type {unknown[]} */ ...args) {
        const [begin, commit, undo] = connection.inTransaction
          ? ['SAVEPOINT nested', 'RELEASE nested', 'ROLLBACK TO nested; RELEASE nested']
          : [`BEGIN ${kind}`, 'COMMIT', 'ROLLBACK'];
        connection.execute(begin);
        try {
          const result = action.apply(this, args);
          connection.execute(commit);
          return result;
        } catch (error) {
          if (connection.inTransaction) connection.execute(undo);
          throw error;
        }
      };
    return Object.assign(wrap(''), {
      deferred: wrap('DEFERRED'),
      immediate: wrap('IMMEDIATE'),
      exclusive: wrap('EXCLUSIVE'),
    });
  }

  serialize() {
    return Buffer.from(this.#connection.use((database) => database.serialize()));
  }

  close() {
    this.#connection.close();
  }

  [Symbol.dispose]() {
    this.close();
  }
}

// The default export is the class.
module.exports = Object.assign(Database, { Database, SQLiteError, Statement, constants });
