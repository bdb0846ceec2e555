const { domainToASCII, domainToUnicode } = require('./url.js');

module.exports = {
  toASCII: domainToASCII,
  toUnicode: domainToUnicode,
  ucs2: {
    decode: (/** @type {string} */ text) => Array.from(text, (char) => char.codePointAt(0)),
    encode: (/** @type {number[]} */ points) => String.fromCodePoint(...points),
  },
};
