// What a process has of its own. Each realm has a copy, and the JVM's are never consulted.
const { EngineProxy } = require('./proxies.js');

const realm = binding('realm');

const platform = binding('os').platform();
const windows = platform === 'win32';

/**
 * Values are strings, and on Windows a name matches in any case. Assigning `undefined` unsets a
 * name, which is how scripts for Bun restore one that was not set.
 * @param {Record<string, string>} values
 */
function createEnvironment(values) {
  /** @param {any} key @returns {string} */
  function actual(key) {
    if (!windows || typeof key !== 'string' || Object.hasOwn(values, key)) return key;
    const wanted = key.toUpperCase();
    return Object.keys(values).find((name) => name.toUpperCase() === wanted) ?? key;
  }
  /** @type {ProxyHandler<Record<string, string>>} */
  const handler = {
    set: (_, key, value) =>
      value === undefined ? delete values[actual(key)] : Reflect.set(values, actual(key), String(value)),
  };
  if (windows) {
    handler.get = (_, key) => values[actual(key)];
    handler.has = (_, key) => actual(key) in values;
    handler.getOwnPropertyDescriptor = (_, key) => Reflect.getOwnPropertyDescriptor(values, actual(key));
    handler.deleteProperty = (_, key) => delete values[actual(key)];
  }
  return new EngineProxy(values, handler);
}

module.exports = {
  createEnvironment,
  platform,
  windows,
  directory: realm.directory(),
  /** @type {Record<string, string | undefined>} */
  env: createEnvironment(realm.environment()),
};
