const { Database } = require('bun:sqlite');

const show = (...values) => console.log(JSON.stringify(values));
function failure(action) {
  try {
    action();
  } catch ({ name, code, message }) {
    show(name, code, message);
  }
}

// Each of these characters means something in a URI, and Windows allows no question mark.
const file = process.platform === 'win32' ? 'é 50% #1.db' : 'é what?.db';
const db = new Database(file);
db.exec('PRAGMA journal_mode = WAL; CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT UNIQUE, score REAL, data BLOB)');
const insert = db.prepare('INSERT INTO t (name, score, data) VALUES (?, ?, ?)');
show(insert.run('é😀', 1.5, Uint8Array.of(1, 2)), db.run('INSERT INTO t (name) VALUES (?), (?)', ['b', 'c']));
show(
  db.query('SELECT * FROM t').all(),
  db.query('SELECT id FROM t WHERE id > ?1 AND id > ?1').values(1),
  db.query('SELECT 1 WHERE 0').get(),
);
show(
  db.query("SELECT $a AS a, ':skipped' AS b, :c AS c, $a AS d -- ?").get({ $a: true, ':c': null }),
  insert.paramsCount,
);
failure(() => insert.run('b', 0, null));
failure(() => db.query('SELECT * FROM missing').all());
show(insert.run('after a failure', 0, null).changes, db.query('DELETE FROM t WHERE id = 4 RETURNING name').get());

const add = db.transaction((name) => insert.run(name, 0, null) && db.inTransaction);
const outer = db.transaction(() => {
  add('kept');
  failure(() => add('kept'));
});
outer.immediate();
failure(db.transaction(() => add('lost') && add('b')));
show(db.query('SELECT name FROM t WHERE id > 3').values(), db.inTransaction);

db.run('CREATE VIRTUAL TABLE docs USING fts5(body)');
db.run("INSERT INTO docs VALUES ('the quick fox')");
show(db.query('SELECT body FROM docs WHERE docs MATCH ?').get('quick'), db.query('SELECT id AS n FROM t').columnNames);
db.close();

const reopened = new Database(file, { readonly: true, safeIntegers: true });
show(String(reopened.query('SELECT ? + 1 AS big').get(9007199254740992n).big));
failure(() => reopened.run('DELETE FROM t'));
failure(() => new Database('missing.db', { readonly: true }));

const strict = new Database(':memory:', { strict: true }).query('SELECT $a AS a, :b AS b');
show(strict.get({ a: 1, b: null }));
failure(() => strict.get({ a: 1, typo: 2 }));

const scripted = new Database(':memory:');
scripted.run('CREATE TABLE t (a)');
show(scripted.run("INSERT INTO t VALUES (? || ';'); INSERT INTO t VALUES (2); -- done", ['a']).changes);
show(scripted.query('SELECT a FROM t').values(null));
