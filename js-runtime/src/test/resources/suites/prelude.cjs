// Gives Node's tests what their helpers expect of a Node build, and a plain stand-in for node:test.
/* global reportError */
process.versions.openssl = '3.0.0';
process.config.variables.v8_enable_i18n_support = 1;
require('node:net').setDefaultAutoSelectFamilyAttemptTimeout = () => {};

let queue = Promise.resolve();
let unfinished = 0;
process.on('exit', (code) => {
  if (code === 0 && unfinished > 0) throw new Error(`${unfinished} of its cases never finished`);
});

const bodyOf = (args) => (args.some((arg) => arg?.skip) ? () => {} : args.findLast((arg) => typeof arg === 'function'));

async function run(...args) {
  const body = bodyOf(args);
  const cleanUps = [];
  const children = [];
  const context = {
    assert: require('node:assert'),
    after: (cleanUp) => cleanUps.push(cleanUp),
    test: (...inner) => children[children.push(run(...inner)) - 1],
  };
  unfinished++;
  await (body.length < 2
    ? body(context)
    : new Promise((resolve, reject) => body(context, (error) => (error ? reject(error) : resolve()))));
  await Promise.all(children);
  for (const cleanUp of cleanUps) await cleanUp();
  unfinished--;
}

const test = (...args) => (queue = queue.then(() => run(...args)));
const describe = (...args) => bodyOf(args)();
const members = { test, it: test, describe, suite: describe };
Object.assign(require('node:test'), members);
require.cache['node:test'] = { exports: Object.assign(test, members) };

/** Runs a test as the main script, whose failure a handler of uncaught exceptions may take. */
module.exports = async (script) => {
  process.argv = [process.execPath, script];
  try {
    if (script.endsWith('.mjs')) await import(script);
    else require(script);
  } catch (error) {
    reportError(error);
  }
};
