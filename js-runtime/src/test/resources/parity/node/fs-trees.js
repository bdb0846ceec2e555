const fs = require('node:fs');
const fsp = require('node:fs/promises');

const show = (...values) => console.log(JSON.stringify(values).replaceAll('\\\\', '/'));

fs.mkdirSync('tree/src/deep', { recursive: true });
fs.mkdirSync('tree/src/node_modules');
process.chdir('tree');
for (const file of 'a.js b.ts .c.js src/d.js src/d.test.js src/deep/e.js src/node_modules/f.js'.split(' '))
  fs.writeFileSync(file, '');
for (const pattern of '*.@(js|ts) *.!(js) src/!(*.test).js src/d?(.test).js +(a|@(b|c)).* src/** **/ ./*.js'.split(' '))
  show(pattern, fs.globSync(pattern).sort());
show(fs.globSync('src/!(d).js'));
for (const exclude of [(name) => name === 'node_modules', ['**/node_modules/**'], ['src/deep', '**/*.test.js']])
  show((await Array.fromAsync(fsp.glob('**/*.js', { exclude }))).sort());
const options = { cwd: 'src', withFileTypes: true, exclude: (entry) => entry.name === 'node_modules' };
const entries = await require('node:util').promisify(fs.glob)('**/[ef].js', options);
show(entries.map((entry) => [/src.deep$/.test(entry.parentPath), entry.name, entry.isFile()]));
show(fs.globSync('*', { cwd: 'missing' }), require('node:path').matchesGlob('a/b.ts', '*/*.@(js|ts)'));

const { once } = require('node:events');
const watchers = Array.from({ length: 1100 }, () => fs.watch('src'));
const kept = watchers.pop();
for (const watcher of watchers) watcher.close();
fs.writeFileSync('src/new', '');
show(await once(kept, 'change'));
kept.close();
