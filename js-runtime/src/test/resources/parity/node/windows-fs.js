// Windows only: its paths and error codes.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { fileURLToPath, pathToFileURL } = require('node:url');

const show = (...values) => console.log(JSON.stringify(values));
function codeOf(action) {
  try {
    return void action();
  } catch ({ code }) {
    return code;
  }
}

show(process.platform, os.type(), os.EOL, path.sep, path.delimiter, path === path.win32, os.userInfo().uid);
process.env.Mixed = 'first';
process.env.MIXED = 'second';
const names = Object.keys(process.env).filter((name) => /^mixed$/i.test(name));
show(process.env.mixed, 'mIxed' in process.env, Object.hasOwn(process.env, 'mixeD'), names.length);
show(delete process.env.mixed, process.env.Mixed);

fs.mkdirSync('é 日本\\b/c', { recursive: true });
const file = path.resolve('é 日本/One.txt');
fs.writeFileSync(file, 'text');
const spellings = [file.toLowerCase(), file.replaceAll('\\', '/'), file.slice(2), path.toNamespacedPath(file)];
show([...spellings, pathToFileURL(file)].map((spelling) => fs.readFileSync(spelling, 'utf8')));
show(fileURLToPath(pathToFileURL(file)) === file, fs.readdirSync('É 日本', { recursive: true }).sort());
show(fs.statSync(file).ino === fs.statSync(spellings[0]).ino, fs.statSync(file).ino === fs.statSync('.').ino);

process.chdir('é 日本');
const failures = {
  missing: () => fs.readFileSync('nope'),
  illegalName: () => fs.statSync('a?b'),
  belowAFile: () => fs.statSync('One.txt/x'),
  readFolder: () => fs.readFileSync('b'),
  listFile: () => fs.readdirSync('One.txt'),
  makeAgain: () => fs.mkdirSync('B'),
  exclusive: () => fs.writeFileSync('one.TXT', '', { flag: 'wx' }),
  unlinkFolder: () => fs.unlinkSync('b/c'),
  removeFull: () => fs.rmdirSync('b'),
  renameOntoFolder: () => fs.renameSync('One.txt', 'b'),
  execute: () => fs.accessSync('One.txt', fs.constants.X_OK),
  discard: () => fs.writeFileSync(os.devNull, 'gone'),
};
for (const [name, action] of Object.entries(failures)) show(name, codeOf(action));

fs.chmodSync('ONE.txt', 0o444);
show(fs.statSync('ONE.txt').mode.toString(8));
show(codeOf(() => fs.accessSync('ONE.txt', fs.constants.W_OK)));
process.chdir('..');
fs.rmSync('é 日本', { recursive: true });
show(fs.readdirSync('.'));
