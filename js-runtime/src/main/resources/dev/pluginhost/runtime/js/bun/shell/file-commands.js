// The built-in commands that work on files, with the options that Bun's have.
const fs = require('../../internal/fs/sync.js');
const path = require('../../node/path.js');
const trees = require('../../internal/fs/trees.js');
const { codedError } = require('../../internal/errors.js');
const { copy, fromFile, reasonOf } = require('./streams.js');

/** @typedef {import('./builtins.js').Builtin} Builtin */
/** @typedef {import('./builtins.js').Call & {has(letters: string): boolean, names: string[]}} Call */
/** @typedef {(file: string, name: string, call: Call) => unknown} Action */

/** @type {Record<string, string>} */
const LONG_OPTIONS = {
  '--recursive': 'r',
  '--force': 'f',
  '--parents': 'p',
  '--verbose': 'v',
  '--all': 'a',
  '--dir': 'd',
};

/** @param {string} letters the options that it takes @param {(call: Call) => unknown} body @returns {Builtin} */
function command(letters, body) {
  return (args, call) => {
    const end = [...args, '--'].indexOf('--');
    const isOption = (/** @type {string} */ arg, /** @type {number} */ index) => index < end && /^-./.test(arg);
    const given = args
      .filter(isOption)
      .flatMap((arg) => (arg[1] === '-' ? [LONG_OPTIONS[arg] ?? arg] : [...arg.slice(1)]));
    const unknown = given.find((option) => !letters.includes(option));
    if (unknown) return call.fail(`illegal option -- ${unknown}`);
    const names = args.filter((arg, index) => index !== end && !isOption(arg, index));
    return body({ ...call, names, has: (wanted) => given.some((option) => wanted.includes(option)) });
  };
}

/** One that fails does not stop the rest. @param {string[]} names @param {Call} call @param {Action} action */
async function forEach(names, call, action) {
  if (names.length === 0) await call.fail('missing operand');
  for (const name of names) {
    try {
      // An empty name would resolve to the working directory.
      if (name === '') throw codedError('ENOENT', name);
      await action(path.resolve(call.scope.cwd, name), name, call);
      if (call.has('v')) await call.say(`${name}\n`);
    } catch (error) {
      if (!error.code || error.code === 'EPIPE') throw error;
      await call.fail(`${name}: ${reasonOf(error)}`);
    }
  }
}

/** @param {string} file */
const isDirectory = (file) => fs.statSync(file, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** @param {(from: string, to: string, call: Call) => unknown} transfer */
function toLastName(transfer) {
  return (/** @type {Call} */ call) => {
    const sources = call.names.slice(0, -1);
    const name = call.names.at(-1);
    if (!name) return call.fail('missing operand');
    const target = path.resolve(call.scope.cwd, name);
    const into = isDirectory(target);
    if (!into && sources.length > 1) return call.fail(`${name}: Not a directory`);
    return forEach(sources, call, (from, given) => {
      const to = into ? path.join(target, path.basename(given)) : target;
      return call.has('n') && fs.existsSync(to) ? undefined : transfer(from, to, call);
    });
  };
}

/** @type {Action} */
function concatenate(_, name, { scope, stdin, stdout, fail }) {
  const source = name === '-' ? stdin : fromFile(name, scope.cwd);
  const endless = source.file && stdout.file && fs.realpathSync(source.file) === fs.realpathSync(stdout.file);
  return endless ? fail(`${name}: input file is output file`) : copy(source, stdout);
}

/** @param {string} from @param {string} to */
async function move(from, to) {
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (error.code !== 'EXDEV') throw error;
    await trees.cp(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
    await trees.rm(from, { recursive: true });
  }
}

/** @type {Action} */
function remove(file, name, { has, fail }) {
  if (file === path.dirname(file) || /^\.\.?$/.test(path.basename(name))) return fail(`"${name}" may not be removed`);
  const stats = fs.lstatSync(file, { throwIfNoEntry: !has('f') });
  if (!stats?.isDirectory() || has('rR')) return trees.rm(file, { force: true, recursive: true });
  return has('d') ? fs.rmdirSync(file) : fail(`${name}: Is a directory`);
}

/** @param {string} file */
function touch(file) {
  if (fs.existsSync(file)) fs.utimesSync(file, new Date(), new Date());
  else fs.appendFileSync(file, '');
}

/** @param {string} file @param {string} name @param {Call} call */
function lineFor(file, name, { has }) {
  const stats = has('l') && fs.lstatSync(file);
  if (!stats) return `${name}\n`;
  const kind = stats.isDirectory() ? 'd' : stats.isSymbolicLink() ? 'l' : '-';
  const rights = [...'rwxrwxrwx'].map((right, bit) => (stats.mode & (0o400 >> bit) ? right : '-')).join('');
  const [, day, month, , time] = stats.mtime.toUTCString().split(' ');
  return `${kind}${rights} ${stats.nlink} ${stats.uid} ${stats.gid} ${stats.size} ${month} ${day} ${time.slice(0, 5)} ${name}\n`;
}

/** @param {string} file @param {string} name @param {Call} call @param {boolean} [titled] */
async function list(file, name, call, titled = call.names.length > 1) {
  if (!fs.statSync(file)?.isDirectory() || call.has('d')) return call.say(lineFor(file, name, call));
  const entries = fs
    .readdirSync(file, { withFileTypes: true })
    .filter((entry) => call.has('aA') || entry.name[0] !== '.');
  const names = [...(call.has('a') ? ['.', '..'] : []), ...entries.map((entry) => entry.name)];
  const lines = names.map((each) => lineFor(path.join(file, each), each, call));
  await call.say((titled ? `${name}:\n` : '') + (call.has('r') ? lines.reverse() : lines).join(''));
  for (const entry of entries)
    if (call.has('R') && entry.isDirectory())
      await list(path.join(file, entry.name), `${name}/${entry.name}`, call, true);
}

/** @type {Record<string, Builtin>} */
module.exports = {
  cat: command('', (call) => forEach(call.names.length > 0 ? call.names : ['-'], call, concatenate)),
  cp: command(
    'rRfnv',
    toLastName((from, to, { has }) => trees.cp(from, to, { recursive: has('rR'), dereference: !has('rR') })),
  ),
  ls: command('1aAdlrR', (call) => forEach(call.names.length > 0 ? call.names : ['.'], call, list)),
  mkdir: command('pv', (call) => forEach(call.names, call, (file) => fs.mkdirSync(file, { recursive: call.has('p') }))),
  mv: command('fnv', toLastName(move)),
  rm: command('dfrRv', (call) => (call.has('f') && call.names.length === 0 ? 0 : forEach(call.names, call, remove))),
  touch: command('', (call) => forEach(call.names, call, touch)),
};
