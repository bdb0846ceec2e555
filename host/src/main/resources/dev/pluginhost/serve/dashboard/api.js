// The way to the host. The pass is in sessionStorage and not in a cookie, which a browser would
// also send to whatever listens on another port of this machine.

const PASS = 'plugin-host-pass';

/** The host answered, and said no. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Trades the code in the address, if there is one, for a pass. */
export async function signInWithLink() {
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  if (code === null) return;
  history.replaceState(null, '', location.pathname);
  await keepPass(send('/dashboard/sign-in', { method: 'POST', headers: { 'Dashboard-Code': code } }));
}

/** @param {string} token */
export function signInWithToken(token) {
  return keepPass(send('/api/dashboard/pass', { method: 'POST', headers: { Authorization: `Bearer ${token}` } }));
}

/** @param {string[]} path segments beneath the dashboard's API @param {AbortSignal} [signal] */
export function get(path, signal) {
  return send(addressOf(path), { headers: credentials(), signal });
}

/** @param {string[]} path @param {string} [json] @param {AbortSignal} [signal] */
export function post(path, json, signal) {
  const headers = { ...credentials(), 'Content-Type': 'application/json' };
  return send(addressOf(path), { method: 'POST', headers, body: json, signal });
}

/**
 * The messages of an event stream. EventSource will not do, since it cannot send a header.
 * @param {Response} response
 * @returns {AsyncGenerator<any>}
 */
export async function* messagesIn(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split('\n');
    unfinished = lines.pop() ?? '';
    for (const line of lines) {
      if (line.startsWith('data: ')) yield JSON.parse(line.slice('data: '.length));
    }
  }
}

/** @param {string[]} path */
function addressOf(path) {
  return `/api/dashboard/${path.map(encodeURIComponent).join('/')}`;
}

/** @returns {Record<string, string>} */
function credentials() {
  const pass = sessionStorage.getItem(PASS);
  return pass ? { Authorization: `Bearer ${pass}` } : {};
}

/** @param {Promise<Response>} answer */
async function keepPass(answer) {
  sessionStorage.setItem(PASS, (await (await answer).json()).pass);
}

/** @param {string} address @param {RequestInit} request */
async function send(address, request) {
  const response = await fetch(address, { ...request, cache: 'no-store' });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw new Refusal(response.status, body.message ?? `The host answered HTTP ${response.status}`);
}
