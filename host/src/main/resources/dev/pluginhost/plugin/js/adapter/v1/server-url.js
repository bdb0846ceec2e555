// The `serverUrl` of the 1.x API, by which a plugin would reach OpenCode over HTTP.
import { unavailable } from '../calls.js';

/** No OpenCode server stands behind the host. Port 0 refuses every connection. */
const NO_SERVER = 'http://127.0.0.1:0';
let watchesFetch = false;

/** From now on a `fetch` of it fails by name. */
export function serverUrl() {
  if (!watchesFetch) {
    watchesFetch = true;
    // Most plugins take the URL and few fetch anything, so `fetch` still loads on first use.
    const original = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(globalThis, 'fetch'));
    const settle = (/** @type {unknown} */ value) => Object.defineProperty(globalThis, 'fetch', { value, writable: true, configurable: true }).fetch;
    Object.defineProperty(globalThis, 'fetch', { configurable: true, get: () => settle(sparingNoServer(original.value ?? original.get?.call(globalThis))), set: settle });
  }
  return new URL(NO_SERVER);
}

/** @param {typeof fetch} realFetch */
function sparingNoServer(realFetch) {
  return new Proxy(realFetch, {
    apply(target, self, args) {
      const url = String(args[0]?.url ?? args[0]);
      if (!url.startsWith(`${NO_SERVER}/`)) return Reflect.apply(target, self, args);
      // The rest of the path may hold ids, and the name is remembered.
      const [, group, action] = new URL(url).pathname.split('/');
      return Promise.reject(unavailable(`serverUrl/${group === 'tui' ? `tui/${action}` : group}`));
    },
  });
}
