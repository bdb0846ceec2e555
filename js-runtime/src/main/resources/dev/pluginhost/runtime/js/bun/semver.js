// Versions, and ranges as npm writes them.

/** @typedef {{numbers: number[], prerelease: string[]}} Version its numbers stop at the first wildcard */

/** @param {string} text @returns {Version | undefined} */
function parse(text) {
  const [, core, prerelease] =
    /^[v=\s]*((?:\d+|[x*])(?:\.(?:\d+|[x*])){0,2}|)(?:-([\w.-]+))?(?:\+[\w.-]+)?\s*$/i.exec(text) ?? [];
  if (core === undefined) return undefined;
  const numbers = (/^\d+(\.\d+)*/.exec(core)?.[0].split('.') ?? []).map(Number);
  return { numbers, prerelease: prerelease?.split('.') ?? [] };
}

/** @param {string} a @param {string} b */
function compareIdentifiers(a, b) {
  const [aNumeric, bNumeric] = [/^\d+$/.test(a), /^\d+$/.test(b)];
  if (aNumeric !== bNumeric) return aNumeric ? -1 : 1;
  return aNumeric ? Number(a) - Number(b) : Number(a > b) - Number(a < b);
}

/**
 * Compares only as many numbers as the second version has.
 * @param {Version} a
 * @param {Version} b
 */
function compare(a, b) {
  const difference = b.numbers.map((number, i) => (a.numbers[i] ?? 0) - number).find(Boolean);
  if (difference || b.numbers.length < 3) return difference ?? 0;
  if (a.prerelease.length === 0 || b.prerelease.length === 0) return b.prerelease.length - a.prerelease.length;
  const shared = a.prerelease.slice(0, b.prerelease.length);
  return (
    shared.map((part, i) => compareIdentifiers(part, b.prerelease[i])).find(Boolean) ??
    a.prerelease.length - b.prerelease.length
  );
}

/** @param {Version} version @param {string} operator @param {Version} bound */
function meets(version, operator, bound) {
  const difference = compare(version, bound);
  if (operator === '^' || operator[0] === '~') {
    const fixed = operator === '^' ? bound.numbers.findIndex(Boolean) + 1 || 3 : 2;
    return difference >= 0 && bound.numbers.slice(0, fixed).every((number, i) => number === version.numbers[i]);
  }
  if (difference === 0) return operator === '' || operator.endsWith('=');
  return operator[0] === (difference < 0 ? '<' : '>');
}

/** @param {Version} version @param {string} range one without `||` */
function withinAll(version, range) {
  const words = range
    .replace(/(\S+)\s+-\s+(\S+)/, '>=$1 <=$2')
    .replace(/([<>=~^])\s+/g, '$1')
    .trim()
    .split(/\s+/);
  let admitsPrerelease = version.prerelease.length === 0;
  for (const word of words) {
    const operator = /^[<>=~^]*/.exec(word)?.[0] ?? '';
    const bound = parse(word.slice(operator.length));
    if (!bound || !meets(version, operator, bound)) return false;
    admitsPrerelease ||= bound.prerelease.length > 0 && String(bound.numbers) === String(version.numbers);
  }
  return admitsPrerelease;
}

/** @param {string} text @param {string} range */
function satisfies(text, range) {
  const version = parse(text);
  return version?.numbers.length === 3 && range.split('||').some((alternative) => withinAll(version, alternative));
}

/** @param {string} first @param {string} second */
function order(first, second) {
  const [a, b] = [parse(first), parse(second)];
  if (!a || !b) throw new Error(`Invalid SemVer: ${a ? second : first}`);
  return Math.sign(compare(a, b));
}

module.exports = { order, satisfies };
