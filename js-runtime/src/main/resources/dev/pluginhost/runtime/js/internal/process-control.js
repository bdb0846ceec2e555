const state = require('./state.js');
const { codedError, fileError, invalidType, systemError } = require('./errors.js');
const { defer } = require('./loop.js');
const { signals } = require('./os-constants.js');

/** @typedef {{listenerCount(name: string): number, emit(name: string, ...args: unknown[]): boolean}} Process */

/** @param {string | number} signal */
function signalNumber(signal) {
  const number = typeof signal === 'number' ? signal : signals[signal.toUpperCase()];
  if (number === undefined) throw codedError('ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`, TypeError);
  return number;
}

/** @param {number} number */
function signalName(number) {
  return Object.keys(signals)[number - 1];
}

/** @param {string} directory */
function chdir(directory) {
  const fs = require('./fs/sync.js');
  try {
    if (!fs.statSync(directory)?.isDirectory()) throw codedError('ENOTDIR', directory);
    state.directory = fs.realpathSync(directory);
  } catch (error) {
    throw fileError(error, 'chdir', state.directory, directory);
  }
}

/**
 * Other realms live in this process, so a signal that a script sends itself reaches only its own.
 * @param {Process} process
 * @param {number} signal
 */
function signalSelf(process, signal) {
  const name = signalName(signal);
  if (name !== 'SIGKILL' && process.listenerCount(name) > 0) defer(() => process.emit(name, name));
  else if (!['SIGCHLD', 'SIGCONT', 'SIGURG', 'SIGWINCH'].includes(name)) binding('realm').exit(128 + signal);
}

/** @param {Process} process the caller's @param {number} pid @param {string | number} [signal] */
function kill(process, pid, signal = 'SIGTERM') {
  if (!Number.isInteger(Number(pid))) throw invalidType('pid', 'number', pid);
  const number = signalNumber(signal);
  if (Math.abs(pid) === binding('os').pid() && number !== 0) {
    signalSelf(process, number);
    return true;
  }
  try {
    binding('processes').signal(Number(pid), number);
  } catch (error) {
    throw systemError(error.code, 'kill', `kill ${error.code}`);
  }
  return true;
}

module.exports = { chdir, kill, signalName, signalNumber };
