// The way to the host. The pass is in sessionStorage and not in a cookie, which a browser would
// also send to whatever listens on another port of this machine.

const PASS = 'plugin-host-pass';

/** What a proxy answers for a host that is down. */
const GATEWAY_FAILURES = [502, 503, 504];

/** For a request that waits for no server. Without it, a host that hangs would hang the form too. */
export const promptly = () => AbortSignal.timeout(30_000);

/** The host answered, and said no. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** The host did not answer, so the request may or may not have reached it. */
export class Silence extends Error {
  constructor() {
    super('The host does not answer');
  }
}

/** @type {(hadPass: boolean) => void} */
let onSignedOut = () => {};

/** Runs `listener` whenever the host wants a new sign-in. @param {typeof onSignedOut} listener */
export function whenSignedOut(listener) {
  onSignedOut = listener;
}

/** Trades the code in the address, if there is one, for a pass. Gives the scope that the link is for, if any. */
export async function signInWithLink() {
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  if (code === null) return undefined;
  history.replaceState(null, '', location.pathname);
  return buyPass('/dashboard/sign-in', 'Dashboard-Code', code);
}

/** @param {string} token */
export function signInWithToken(token) {
  return buyPass('/api/dashboard/pass', 'Authorization', `Bearer ${token}`);
}

/** @param {string[]} path segments beneath the dashboard's API @param {AbortSignal} [signal] */
export function get(path, signal) {
  return sendWithPass(path, { signal });
}

/** @param {string[]} path @param {string} [json] @param {AbortSignal} [signal] */
export function post(path, json, signal) {
  return sendWithPass(path, { method: 'POST', body: json, signal });
}

/** @param {Response} response */
export async function jsonIn(response) {
  return parse(await orSilence(response.text()));
}

/**
 * The messages of an event stream. EventSource will not do, since it cannot send a header.
 * @param {Response} response
 * @returns {AsyncGenerator<any>}
 */
export async function* messagesIn(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let chunk = await orSilence(reader.read()); !chunk.done; chunk = await orSilence(reader.read())) {
    const lines = chunk.value.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const line of lines) {
      if (line.startsWith('data: ')) yield parse(line.slice('data: '.length));
    }
  }
}

/** Keeps every digit of a large integer, such as an id, where the browser can. @param {string} json */
function parse(json) {
  const { rawJSON } = /** @type {{rawJSON?: (text: string) => unknown}} */ (JSON);
  if (!rawJSON || !/[:,[]-?\d{16}/.test(json)) return JSON.parse(json);
  /** @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
  const exactly = (_key, value, { source = '' } = {}) => (/^-?\d{16,}$/.test(source) ? rawJSON(source) : value);
  return JSON.parse(json, exactly);
}

/** @param {string} address @param {string} header @param {string} secret */
async function buyPass(address, header, secret) {
  // No header can carry anything else, and so no token or code has it.
  if (/[^ -~]/.test(secret)) throw new Refusal(401, 'That is not something that the host gave out');
  const { pass, scope } = await jsonIn(
    await send(address, { method: 'POST', headers: { [header]: secret }, signal: promptly() }),
  );
  sessionStorage.setItem(PASS, pass);
  return scope;
}

/** @param {string[]} path @param {RequestInit} request */
async function sendWithPass(path, request) {
  const pass = sessionStorage.getItem(PASS);
  const headers = { 'Content-Type': 'application/json', ...(pass && { Authorization: `Bearer ${pass}` }) };
  try {
    return await send(`/api/dashboard/${path.map(encodeURIComponent).join('/')}`, { ...request, headers });
  } catch (failure) {
    // A late refusal says nothing about a pass that has been bought since.
    if (isSignedOut(failure) && sessionStorage.getItem(PASS) === pass) {
      sessionStorage.removeItem(PASS);
      onSignedOut(pass !== null);
    }
    throw failure;
  }
}

/** @param {unknown} failure */
export function isSignedOut(failure) {
  return failure instanceof Refusal && failure.status === 401;
}

/** @param {string} address @param {RequestInit} request */
async function send(address, request) {
  const response = await orSilence(fetch(address, { ...request, cache: 'no-store' }));
  if (response.ok) return response;
  const body = await response.json().catch(() => undefined);
  if (!body?._tag && GATEWAY_FAILURES.includes(response.status)) throw new Silence();
  throw new Refusal(response.status, body?.message ?? `The host answered HTTP ${response.status}`);
}

/** @template T @param {Promise<T>} transfer */
function orSilence(transfer) {
  return transfer.catch(() => Promise.reject(new Silence()));
}
