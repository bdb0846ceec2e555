// Unix only: Windows lets few users make links.
const fs = require('node:fs');
const fsp = require('node:fs/promises');

const show = (...values) => console.log(JSON.stringify(values));

fs.mkdirSync('real');
fs.writeFileSync('real/file', 'kept');
fs.symlinkSync('real', 'alias');
fs.symlinkSync('real/file', 'link');
for (const [from, to, options] of [
  ['real/file', 'alias/file'],
  ['real', 'alias/inner', { recursive: true }],
  ['link', 'real/file', { dereference: true }],
  ['link', 'real/file'],
]) {
  show(from, to, await fsp.cp(from, to, options).catch((error) => error.code), fs.readFileSync('real/file', 'utf8'));
}
