// Checks of arguments. Each returns the value, or throws the error that Node would.
const errors = () => require('./errors.js');

/** @template T @param {T} value @param {string} name @param {string} type what `typeof` must say */
function checkType(value, name, type) {
  if (typeof value !== type) throw errors().invalidType(name, type, value);
  return value;
}

/** @template T @param {T} value @param {string} name */
function checkObject(value, name) {
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw errors().invalidType(name, 'object', value);
  return value;
}

/** @param {any} value @param {string} name @returns {number} */
function checkInteger(value, name, least = Number.MIN_SAFE_INTEGER, most = Number.MAX_SAFE_INTEGER) {
  if (!Number.isInteger(value)) throw errors().outOfRange(name, 'an integer', checkType(value, name, 'number'));
  if (value < least || value > most) throw errors().outOfRange(name, `>= ${least} && <= ${most}`, value);
  return value;
}

/** @param {any} value @param {string} name @returns {number} */
function checkNotNegative(value, name) {
  if (!(checkType(value, name, 'number') >= 0)) throw errors().outOfRange(name, '>= 0', value);
  return value;
}

/** @param {any} signal may be left out @returns {AbortSignal | undefined} */
function checkSignal(signal, name = 'options.signal') {
  if (signal !== undefined && !(typeof signal === 'object' && signal !== null && 'aborted' in signal))
    throw errors().invalidType(name, 'an instance of AbortSignal', signal);
  return signal;
}

module.exports = { checkInteger, checkNotNegative, checkObject, checkSignal, checkType };
