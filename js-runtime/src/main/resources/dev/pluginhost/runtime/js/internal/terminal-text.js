// Text with ANSI escape sequences.
const { STYLES } = require('./terminal-styles.js');

// eslint-disable-next-line no-control-regex -- the sequences start with control characters
const SEQUENCES = /\x1b\][^\x07\x1b\x9c]*(?:[\x07\x9c]|\x1b\\)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]/g;
const WIDE =
  /\p{Emoji_Presentation}|\ufe0f|[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\u{20000}-\u{3fffd}]/u;

/** @param {string} text */
function stripVTControlCharacters(text) {
  return require('./validate.js').checkType(text, 'str', 'string').replace(SEQUENCES, '');
}

/**
 * The columns that the text takes up in a terminal.
 * @param {string} text
 */
function stringWidth(text) {
  let width = 0;
  for (const { segment } of new Intl.Segmenter().segment(stripVTControlCharacters(text))) {
    if (!/^[\p{Cc}\p{Cf}\p{Mn}]/u.test(segment)) width += WIDE.test(segment) ? 2 : 1;
  }
  return width;
}

/**
 * A realm's output is no terminal, so this styles only when told not to check.
 * @param {string | string[]} styles
 * @param {string} text
 * @param {{validateStream?: boolean, stream?: any}} [options]
 */
function styleText(styles, text, { validateStream = true, stream = process.stdout } = {}) {
  const { invalidType, invalidValue } = require('./errors.js');
  if (typeof text !== 'string') throw invalidType('text', 'string', text);
  if (validateStream && !stream?.on && !stream?.getWriter) throw invalidType('stream', 'an instance of Stream', stream);
  return [styles].flat().reduceRight((styled, style) => {
    if (style === 'none') return styled;
    if (typeof style !== 'string' || !Object.hasOwn(STYLES, style)) throw invalidValue('format', style);
    return validateStream && !stream.isTTY ? styled : `\x1b[${STYLES[style][0]}m${styled}\x1b[${STYLES[style][1]}m`;
  }, text);
}

module.exports = { stringWidth, stripVTControlCharacters, styleText };
