// The script's side of the event loop: ticks, tasks, what keeps the realm from idling, and errors that escape.
const realm = binding('realm');
const { Snapshot, Variable } = AsyncContext;

/** @typedef {{emit(name: string, ...args: unknown[]): boolean}} Emitter */

/** @type {(() => void)[]} */
let ticks = [];
let holds = 0;
/**
 * Absent until a script uses it, and so can listen to it.
 * @type {Emitter | undefined}
 */
let process;

/** Binds a callback, and the report of what it throws, to the AsyncLocalStorage values of this moment.
 * @param {Function} callback
 * @param {unknown[]} args */
function inCurrentContext(callback, args) {
  if (typeof callback !== 'function') throw require('./errors.js').invalidType('callback', 'function', callback);
  const snapshot = new Snapshot();
  return () => snapshot.run(guarded, callback, args);
}

/** @param {Function} callback @param {unknown[]} [args] */
function guarded(callback, args = []) {
  try {
    callback(...args);
  } catch (error) {
    reportUncaught(error);
  }
}

/** @param {Function} callback @param {unknown[]} args */
function nextTick(callback, ...args) {
  if (ticks.push(inCurrentContext(callback, args)) === 1) realm.requestTicks();
}

function runTicks() {
  while (ticks.length > 0) {
    const batch = ticks;
    ticks = [];
    for (const tick of batch) tick();
  }
}

/**
 * Wraps a callback as a task for the Java loop.
 * @param {Function} callback
 * @param {unknown[]} [args]
 */
function task(callback, args = []) {
  const bound = inCurrentContext(callback, args);
  return () => {
    bound();
    runTicks();
  };
}

/**
 * Runs a callback in a later turn of the loop.
 * @param {() => void} callback
 */
function defer(callback) {
  realm.post(task(callback));
}

/**
 * The outcome of a function that is run in a later turn of the loop.
 * @template T
 * @param {() => T} action
 */
async function later(action) {
  await new Promise((resolve) => realm.post(() => resolve(undefined)));
  return action();
}

/** @param {() => void} callback */
function queueMicrotask(callback) {
  Promise.resolve().then(inCurrentContext(callback, []));
}

/** Keeps the realm from counting as idle while it is active and has not been unreferenced. */
class Hold {
  #active = false;
  #referenced = true;

  get referenced() {
    return this.#referenced;
  }

  /** @param {boolean} active */
  setActive(active) {
    this.#update(active, this.#referenced);
  }

  /** @param {boolean} referenced */
  setReferenced(referenced) {
    this.#update(this.#active, referenced);
  }

  /** @param {boolean} active @param {boolean} referenced */
  #update(active, referenced) {
    const wasHeld = holds > 0;
    holds += Number(active && referenced) - Number(this.#active && this.#referenced);
    this.#active = active;
    this.#referenced = referenced;
    if (wasHeld !== holds > 0) realm.setHeld(!wasHeld);
  }
}

/**
 * Keeps the realm from idling until the promise settles.
 * @template T
 * @param {Promise<T>} promise
 */
async function held(promise) {
  const hold = new Hold();
  hold.setActive(true);
  try {
    return await promise;
  } finally {
    hold.setActive(false);
  }
}

/**
 * Hands a promise's outcome to callbacks whose own exceptions count as uncaught, not as rejections.
 * @template T
 * @param {Promise<T>} promise
 * @param {(value: T) => void} fulfilled
 * @param {(error: any) => void} rejected
 */
function whenSettled(promise, fulfilled, rejected) {
  promise.then(
    (value) => nextTick(fulfilled, value),
    (error) => nextTick(rejected, error),
  );
}

/** @param {Emitter} emitter hears first of the errors that escape */
function reportTo(emitter) {
  process = emitter;
}

/** @param {unknown} error */
function reportUncaught(error) {
  try {
    if (!process?.emit('uncaughtException', error, 'uncaughtException')) realm.uncaught(error);
  } catch (fromHandler) {
    realm.uncaught(fromHandler);
  }
}

/** @param {unknown} reason @param {Promise<unknown>} promise */
function reportRejection(reason, promise) {
  guarded(() => {
    if (!process?.emit('unhandledRejection', reason, promise)) realm.unhandledRejection(reason);
  });
}

module.exports = {
  Hold,
  Snapshot,
  Variable,
  defer,
  guarded,
  held,
  later,
  nextTick,
  queueMicrotask,
  reportRejection,
  reportTo,
  reportUncaught,
  runTicks,
  task,
  whenSettled,
};
