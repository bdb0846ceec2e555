// The arguments of the functions of node:child_process.
const { checkSignal, checkType } = require('./validate.js');
const { codedError, invalidType, invalidValue, outOfRange } = require('./errors.js');
const { pathText } = require('./fs/calls.js');
const { signalName, signalNumber } = require('./process-control.js');

const TYPES = { argv0: 'string', detached: 'boolean', windowsHide: 'boolean', windowsVerbatimArguments: 'boolean' };

/** The runtime cannot change a child's user, and must not start it as another than was asked for. @param {string} name @param {any} id */
function checkOwner(name, id) {
  if (id !== (id | 0)) throw invalidType(`options.${name}`, 'int32', id);
  if (id !== Reflect.get(process, `get${name}`)?.())
    throw require('./unsupported.js').unsupported(`A child process with another ${name}`);
}

/** @param {unknown} signal */
function checkKillSignal(signal) {
  if (typeof signal !== 'string' && typeof signal !== 'number')
    throw invalidType('options.killSignal', 'one of type string or number', signal);
  if (!signalName(signalNumber(signal))) throw codedError('ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`, TypeError);
}

/** @param {Record<string, any>} options */
function checkOptions(options) {
  const { cwd, killSignal, maxBuffer, shell, signal, timeout } = options;
  for (const [name, type] of Object.entries(TYPES))
    if (options[name] != null) checkType(options[name], `options.${name}`, type);
  for (const name of ['uid', 'gid']) if (options[name] != null) checkOwner(name, options[name]);
  if (cwd != null) pathText(cwd, 'options.cwd');
  if (killSignal != null) checkKillSignal(killSignal);
  if (maxBuffer != null && !(typeof maxBuffer === 'number' && maxBuffer >= 0))
    throw outOfRange('options.maxBuffer', 'a positive number', maxBuffer);
  if (shell != null && typeof shell !== 'boolean' && typeof shell !== 'string')
    throw invalidType('options.shell', 'one of type boolean or string', shell);
  if (timeout != null && !(Number.isInteger(timeout) && timeout >= 0))
    throw outOfRange('timeout', 'an unsigned integer', timeout);
  checkSignal(signal ?? undefined);
}

/** Sorts and checks the optional arguments, which may each be left out. @param {unknown} file @param {any[]} rest */
function sortArguments(file, rest) {
  if (checkType(file, 'file', 'string') === '') throw invalidValue('file', file, 'cannot be empty');
  const stray = rest.find((each) => each != null && typeof each !== 'object' && typeof each !== 'function');
  if (stray !== undefined) throw invalidType(stray === rest[0] ? 'args' : 'options', 'object', stray);
  /** @type {Record<string, any>} */
  const options = rest.find((each) => typeof each === 'object' && each !== null && !Array.isArray(each)) ?? {};
  /** @type {string[]} */
  const args = rest.find(Array.isArray)?.map(String) ?? [];
  checkOptions(options);
  return { args, options, callback: rest.find((each) => typeof each === 'function') };
}

module.exports = { sortArguments };
