const path = require('../node/path.js');
const state = require('./state.js');

const files = binding('files');

/** PATHEXT also lists scripts, such as `.js`, which Windows opens but does not start. */
const STARTABLE = ['.com', '.exe', '.bat', '.cmd'];

/** Beside `npm.cmd` lies a shell script called `npm`, which is of no use here. @param {string} command */
function extensionsFor(command) {
  if (STARTABLE.includes(path.extname(command).toLowerCase())) return [''];
  return (
    state.env.PATHEXT?.toLowerCase()
      .split(';')
      .filter((extension) => STARTABLE.includes(extension)) ?? STARTABLE
  );
}

/**
 * Finds a program as a shell would. Java would search its own PATH, not the script's.
 * @param {string} command
 * @param {{PATH?: string, cwd?: string}} [options]
 * @returns {string | null}
 */
function which(command, { PATH = state.env.PATH ?? '', cwd = state.directory } = {}) {
  const directories = command.includes('/') || command.includes(path.sep) ? ['.'] : PATH.split(path.delimiter);
  const extensions = state.windows ? extensionsFor(command) : [''];
  for (const entry of directories.filter(Boolean)) {
    const directory = state.windows ? entry.replaceAll('"', '') : entry;
    for (const extension of extensions) {
      const candidate = path.resolve(cwd, directory, command + extension);
      if (files.isExecutableFile(candidate)) return candidate;
    }
  }
  return null;
}

/** Scripts start `process.execPath` to run other scripts. With neither program installed, that fails with ENOENT. */
function findRuntime() {
  return which('bun') ?? which('node') ?? 'node';
}

module.exports = { findRuntime, which };
