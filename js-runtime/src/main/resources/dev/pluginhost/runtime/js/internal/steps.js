// Long work is written once, as a generator that yields PAUSE between its steps and anything else as
// a result. Its asynchronous forms let the event loop turn at each pause.
const { later } = require('./loop.js');

const PAUSE = Symbol('pause');

/** @template T, [R=void] @typedef {Generator<T | typeof PAUSE, R>} Steps */

const nextTurn = () => later(() => {});

/** @template R @param {Steps<never, R>} steps */
function finish(steps) {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** @template R @param {Steps<never, R>} steps */
async function finishInTurns(steps) {
  for (;;) {
    await nextTurn();
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** @template T @param {Steps<T>} steps @returns {Generator<T>} */
function* results(steps) {
  for (const step of steps) if (step !== PAUSE) yield step;
}

/** @template T @param {Steps<T>} steps @returns {AsyncGenerator<T>} */
async function* resultsInTurns(steps) {
  for (const step of steps) {
    await nextTurn();
    if (step !== PAUSE) yield step;
  }
}

module.exports = { PAUSE, finish, finishInTurns, nextTurn, results, resultsInTurns };
