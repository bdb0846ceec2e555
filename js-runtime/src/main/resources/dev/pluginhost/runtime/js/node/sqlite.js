const { Connection, Query } = require('../internal/sqlite.js');
const { codedError } = require('../internal/errors.js');
const { unsupportedFunction } = require('../internal/unsupported.js');

class StatementSync {
  #query;
  #exact = false;

  /** @param {InstanceType<typeof Connection>} connection @param {string} sql */
  constructor(connection, sql) {
    this.#query = new Query(connection, sql);
    this.sourceSQL = sql;
  }

  /** @param {unknown[]} values */
  all(...values) {
    return this.#query.objects(values, null, this.#exact);
  }

  /** @param {unknown[]} values */
  get(...values) {
    return this.#query.objects(values, null, this.#exact, 1)[0];
  }

  /** @param {unknown[]} values */
  iterate(...values) {
    return this.all(...values).values();
  }

  /** @param {unknown[]} values */
  run(...values) {
    return this.#query.run(values, this.#exact);
  }

  /** @param {boolean} exact */
  setReadBigInts(exact) {
    this.#exact = exact;
  }
}

class DatabaseSync {
  #connection;

  /** @param {string} file @param {{readOnly?: boolean, enableForeignKeyConstraints?: boolean}} [options] */
  constructor(file, { readOnly = false, enableForeignKeyConstraints = true } = {}) {
    this.#connection = new Connection(file, { readOnly, create: !readOnly }, ({ message }) =>
      codedError('ERR_SQLITE_ERROR', message),
    );
    if (enableForeignKeyConstraints) this.exec('PRAGMA foreign_keys = ON');
  }

  get isOpen() {
    return this.#connection.isOpen;
  }

  get isTransaction() {
    return this.#connection.inTransaction;
  }

  /** @param {string} sql */
  exec(sql) {
    this.#connection.execute(sql);
  }

  /** @param {string} sql */
  prepare(sql) {
    return new StatementSync(this.#connection, sql);
  }

  close() {
    this.#connection.close();
  }

  [Symbol.dispose]() {
    this.close();
  }
}

for (const name of ['aggregate', 'applyChangeset', 'createSession', 'function', 'loadExtension']) {
  Reflect.set(DatabaseSync.prototype, name, unsupportedFunction(`node:sqlite DatabaseSync.${name}`));
}

module.exports = { DatabaseSync, StatementSync };
