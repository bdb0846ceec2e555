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

module.exports = { STYLES };
