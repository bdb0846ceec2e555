// The language offers no way to tell a proxy from its target, so those that scripts make are noted.
const EngineProxy = Proxy;
const made = new WeakSet();

/** @template {object} T @param {T} proxy */
function note(proxy) {
  made.add(proxy);
  return proxy;
}

const { revocable } = EngineProxy;
EngineProxy.revocable = (/** @type {any} */ target, /** @type {ProxyHandler<any>} */ handler) => {
  const result = revocable(target, handler);
  note(result.proxy);
  return result;
};

module.exports = {
  /** For the runtime's own proxies, which stand in for ordinary objects. */
  EngineProxy,
  NotedProxy: new EngineProxy(EngineProxy, {
    construct: (_, [target, handler]) => note(new EngineProxy(target, handler)),
  }),
  isProxy: (/** @type {any} */ value) => made.has(value),
};
