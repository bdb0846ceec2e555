// Unix only: links, modes and error numbers.
const fs = require('node:fs');
const fsp = require('node:fs/promises');
const { pathToFileURL } = require('node:url');

const show = (...values) => console.log(JSON.stringify(values));
function failure(action) {
  try {
    action();
  } catch ({ message, code, errno, syscall, path }) {
    show(message, code, errno, syscall, path);
  }
}

fs.mkdirSync('a/b/c', { recursive: true });
fs.writeFileSync('a/one.txt', 'héllo\n', { mode: 0o600 });
fs.appendFileSync('a/one.txt', Buffer.from([0x21]));
fs.symlinkSync('one.txt', 'a/link');
show(
  fs.readFileSync('a/link', 'utf8'),
  fs.readFileSync(pathToFileURL('a/one.txt')),
  fs.readFileSync('a/one.txt', 'base64'),
);
show(
  fs.statSync('a/link').size,
  fs.statSync('a/link').mode.toString(8),
  fs.lstatSync('a/link').isSymbolicLink(),
  fs.readlinkSync('a/link'),
);
show(fs.readdirSync('a'), fs.readdirSync('a', { recursive: true }).sort());
show(fs.readdirSync('a', { withFileTypes: true }).map((entry) => [entry.name, entry.isFile(), entry.isDirectory()]));
show(
  fs.existsSync('a/b'),
  fs.existsSync('nope'),
  fs.existsSync(''),
  fs.existsSync(undefined),
  fs.statSync('nope', { throwIfNoEntry: false }),
);
show(
  fs.mkdirSync('a/b', { recursive: true }),
  fs.mkdtempSync('t-').length,
  String(fs.statSync('a/one.txt', { bigint: true }).size),
);

failure(() => fs.readFileSync('nope'));
failure(() => fs.readFileSync('a'));
failure(() => fs.writeFileSync('a', ''));
failure(() => fs.writeFileSync('a/one.txt', '', { flag: 'wx' }));
failure(() => fs.writeFileSync('nope/x', ''));
failure(() => fs.mkdirSync('a'));
failure(() => fs.mkdirSync('a/one.txt', { recursive: true }));
failure(() => fs.readdirSync('a/one.txt'));
failure(() => fs.rmdirSync('a'));
failure(() => fs.statSync('a/one.txt/x'));
failure(() => fs.renameSync('nope', 'other'));
failure(() => fs.copyFileSync('a/one.txt', 'a/link', fs.constants.COPYFILE_EXCL));
failure(() => fs.accessSync('nope'));
failure(() => fs.closeSync(987));
failure(() => fs.openSync('a/link', fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW));

fs.utimesSync('a/one.txt', 1000, new Date(2_000_500));
fs.cpSync('a', 'copy', { recursive: true, preserveTimestamps: true, filter: (from) => !from.endsWith('c') });
show(fs.readdirSync('copy', { recursive: true }).sort(), fs.statSync('copy/one.txt').mtimeMs);
fs.symlinkSync('../a', 'copy/out');
await fsp.rm('copy', { recursive: true });
await fsp.rm('copy', { force: true });
show(fs.existsSync('copy'), fs.existsSync('a/one.txt'));

process.chdir('a');
show(fs.existsSync('one.txt'), fs.realpathSync('link') === `${process.cwd()}/one.txt`);
