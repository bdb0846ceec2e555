const readline = require('../readline.js');
const { abortError } = require('../../internal/errors.js');

class Interface extends readline.Interface {
  /**
   * Fails if the input ends first, since a realm's own input is always empty.
   * @param {string} query
   * @returns {Promise<string>}
   */
  question(query) {
    return new Promise((resolve, reject) => {
      const unanswered = () => reject(abortError());
      super.question(query, (/** @type {string} */ answer) => {
        this.removeListener('close', unanswered);
        resolve(answer);
      });
      this.once('close', unanswered);
    });
  }
}

module.exports = {
  Interface,
  /** @param {unknown} source @param {unknown} [target] */
  createInterface: (source, target) => new Interface(source, target),
};
