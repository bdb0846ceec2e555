const sync = require('../../internal/fs/operations.js');
const { checkArguments } = require('../../internal/fs/signatures.js');
const { lazyExports } = require('../../internal/lazy.js');
const { later } = require('../../internal/loop.js');

/** @type {Record<string, any>} */
const promises = {
  constants: require('../../internal/fs/constants.js'),
  ...lazyExports(() => require('../../internal/fs/glob.js'), 'glob'),
  /** @param {string} file @param {object} [options] */
  watch: (file, options) => require('../../internal/fs/watch.js').changes(file, options),
};

const trees = () => require('../../internal/fs/trees.js');

/** @param {string} name @param {(...args: any[]) => unknown} start */
function define(name, start) {
  promises[name] = async (/** @type {unknown[]} */ ...args) => {
    checkArguments(name, args);
    return await start(...args);
  };
}

const PLAIN =
  'access chmod chown copyFile lchown link lstat lutimes mkdir mkdtemp opendir readlink realpath rename rmdir stat statfs symlink truncate unlink utimes';
for (const name of PLAIN.split(' ')) {
  const operation = Reflect.get(sync, `${name}Sync`);
  define(name, (...args) => later(() => operation(...args)));
}

for (const name of ['readFile', 'writeFile', 'appendFile']) {
  promises[name] = (/** @type {unknown[]} */ ...args) =>
    Reflect.get(require('../../internal/fs/contents.js'), name)(...args);
}

define('lchmod', () => {
  throw require('../../internal/errors.js').codedError(
    'ERR_METHOD_NOT_IMPLEMENTED',
    'The lchmod() method is not implemented',
  );
});
define('cp', (from, to, options) => trees().cp(from, to, options));
define('rm', (target, options) => trees().rm(target, options));
define('open', (file, flags, mode) => require('../../internal/fs/file-handle.js').open(file, flags, mode));
define('readdir', (directory, options) =>
  options?.recursive
    ? trees().descendants(directory, options.withFileTypes)
    : later(() => sync.readdirSync(directory, options)),
);

module.exports = promises;
