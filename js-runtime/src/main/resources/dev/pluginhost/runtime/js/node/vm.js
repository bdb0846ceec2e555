// A realm has one context, so only what runs in the current one is offered.
const { unsupportedFunction } = require('../internal/unsupported.js');

/** Called under another name, eval runs in the global scope. */
const evaluate = eval;

class Script {
  runInContext = unsupportedFunction('node:vm.Script.runInContext');
  runInNewContext = unsupportedFunction('node:vm.Script.runInNewContext');
  #code;

  /** @param {string} code */
  constructor(code) {
    // Compiled for the sake of its syntax errors.
    Function(code);
    this.#code = code;
  }

  runInThisContext() {
    return evaluate(this.#code);
  }
}

module.exports = {
  Script,
  /** @param {string} code @param {string[]} [parameters] */
  compileFunction: (code, parameters = []) => Function(...parameters, code),
  isContext: () => false,
  runInThisContext: (/** @type {string} */ code) => evaluate(code),
};
