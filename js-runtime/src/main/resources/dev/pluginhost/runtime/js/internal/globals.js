// Installs the globals of Node, Bun and the web. Each loads its script when it is first read.
const { defineLazy } = require('./lazy.js');
const { builtin } = require('./builtins.js');
const loop = require('./loop.js');

Graal.setUnhandledPromiseRejectionHandler(loop.reportRejection);
for (const name of ['Graal', 'AsyncContext']) Reflect.deleteProperty(globalThis, name);

require('./language.js');

globalThis.Proxy = require('./proxies.js').NotedProxy;
Object.assign(globalThis, {
  global: globalThis,
  self: globalThis,
  queueMicrotask: loop.queueMicrotask,
  reportError: loop.reportUncaught,
});

/** @param {() => any} load @param {string[]} names */
function install(load, ...names) {
  for (const name of names) defineLazy(globalThis, name, () => load()[name]);
}

const webAssembly = Reflect.get(globalThis, 'WebAssembly');
defineLazy(globalThis, 'WebAssembly', () => {
  binding('realm').prepareWebAssembly();
  return webAssembly;
});
defineLazy(globalThis, 'Bun', () => builtin('bun'));
defineLazy(globalThis, 'process', () => builtin('node:process'));
defineLazy(globalThis, 'console', () => builtin('node:console'));
defineLazy(globalThis, 'navigator', () => ({
  userAgent: `Bun/${process.versions.bun}`,
  platform: process.platform,
  hardwareConcurrency: binding('os').processors(),
}));
install(() => require('../node/buffer.js'), 'Buffer');
install(() => require('../node/perf_hooks.js'), 'performance');
install(() => require('../node/timers.js'), 'setTimeout', 'setInterval', 'setImmediate');
install(() => require('../node/timers.js'), 'clearTimeout', 'clearInterval', 'clearImmediate');
install(() => require('../web/abort.js'), 'AbortController', 'AbortSignal');
install(() => require('../web/blob.js'), 'Blob', 'File');
install(() => require('../web/crypto.js'), 'crypto');
install(() => require('../web/dom-exception.js'), 'DOMException');
install(
  () => require('../web/events.js'),
  'Event',
  'EventTarget',
  'CloseEvent',
  'CustomEvent',
  'ErrorEvent',
  'MessageEvent',
);
install(() => require('../web/fetch.js'), 'fetch');
install(() => require('../web/form-data.js'), 'FormData');
install(() => require('../web/headers.js'), 'Headers');
install(() => require('../web/message-channel.js'), 'MessageChannel', 'MessagePort');
install(() => require('../web/request.js'), 'Request');
install(() => require('../web/response.js'), 'Response');
install(() => require('../web/search-params.js'), 'URLSearchParams');
install(() => require('../web/structured-clone.js'), 'structuredClone');
install(() => require('../web/subtle-crypto.js'), 'CryptoKey');
install(() => require('../web/text.js'), 'TextDecoder', 'TextEncoder', 'atob', 'btoa');
install(() => require('../web/url.js'), 'URL');
install(() => require('../web/web-socket.js'), 'WebSocket');
install(() => require('../node/stream/web.js'), ...binding('realm').builtinExports('node:stream/web').split(' '));

for (const name of ['BroadcastChannel', 'HTMLRewriter', 'Worker']) {
  defineLazy(globalThis, name, () => require('./unsupported.js').unsupportedFunction(name));
}
