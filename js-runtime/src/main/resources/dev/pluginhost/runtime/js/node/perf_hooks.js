const realm = binding('realm');

/** @typedef {{name: string, entryType: string, startTime: number, duration: number, detail: unknown}} Entry */

/** @type {Entry[]} */
let entries = [];

const now = () => realm.now() / 1e6;

/** @param {string | number} mark */
function timeOf(mark) {
  const time = typeof mark === 'number' ? mark : entries.findLast(({ name }) => name === mark)?.startTime;
  if (time === undefined) throw new DOMException(`The "${mark}" performance mark has not been set`, 'SyntaxError');
  return time;
}

/** @param {Entry} entry */
function record(entry) {
  entries.push(entry);
  return entry;
}

/** @param {string} type */
function clearFunction(type) {
  return (/** @type {string | undefined} */ name) => {
    entries = entries.filter((entry) => entry.entryType !== type || (name !== undefined && entry.name !== name));
  };
}

const performance = {
  now,
  timeOrigin: Date.now() - now(),
  /** @param {string} name */
  mark: (name, { startTime = now(), detail = null } = {}) =>
    record({ name, entryType: 'mark', startTime, duration: 0, detail }),
  /** @param {string} name @param {any} [from] a mark, or options @param {string} [to] */
  measure(name, from, to) {
    const { start = 0, end = now(), detail = null } = typeof from === 'object' ? from : { start: from, end: to };
    return record({
      name,
      entryType: 'measure',
      startTime: timeOf(start),
      duration: timeOf(end) - timeOf(start),
      detail,
    });
  },
  clearMarks: clearFunction('mark'),
  clearMeasures: clearFunction('measure'),
  getEntries: () => [...entries],
  getEntriesByName: (/** @type {string} */ name) => entries.filter((entry) => entry.name === name),
  getEntriesByType: (/** @type {string} */ type) => entries.filter((entry) => entry.entryType === type),
};

module.exports = { performance };
