// Text with ANSI escape sequences.

// eslint-disable-next-line no-control-regex -- the sequences start with control characters
const SEQUENCES = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]/g;
const WIDE =
  /\p{Emoji_Presentation}|\ufe0f|[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\u{20000}-\u{3fffd}]/u;

/**
 * The codes that switch each style on and off.
 * @type {Record<string, [number, number]>}
 */
const STYLES = {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  gray: [90, 39],
  grey: [90, 39],
};
for (const [index, colour] of ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'].entries()) {
  const background = `bg${colour[0].toUpperCase()}${colour.slice(1)}`;
  STYLES[colour] = [30 + index, 39];
  STYLES[`${colour}Bright`] = [90 + index, 39];
  STYLES[background] = [40 + index, 49];
  STYLES[`${background}Bright`] = [100 + index, 49];
}

/** @param {string} text */
function stripVTControlCharacters(text) {
  return text.replace(SEQUENCES, '');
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
 */
function styleText(styles, text, { validateStream = true } = {}) {
  return [styles].flat().reduceRight((styled, style) => {
    if (!STYLES[style]) throw require('./errors.js').invalidValue('format', `'${style}'`);
    return validateStream ? styled : `\x1b[${STYLES[style][0]}m${styled}\x1b[${STYLES[style][1]}m`;
  }, text);
}

module.exports = { stringWidth, stripVTControlCharacters, styleText };
