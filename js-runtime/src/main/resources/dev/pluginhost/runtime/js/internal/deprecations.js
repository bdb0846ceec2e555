/** @type {Set<string>} */
const warned = new Set();

/** @param {string} message @param {string} code */
function warnOnce(message, code) {
  if (warned.has(code)) return;
  warned.add(code);
  process.emitWarning(message, 'DeprecationWarning', code);
}

module.exports = { warnOnce };
