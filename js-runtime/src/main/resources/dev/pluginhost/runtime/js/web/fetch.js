const { Body, ChunkSource } = require('./body.js');
const { Headers } = require('./headers.js');
const { Request } = require('./request.js');
const { Response } = require('./response.js');
const { URL } = require('./url.js');
const { held } = require('../internal/loop.js');
const { statusHasBody, validateHeaderName } = require('../internal/http/syntax.js');
const { percentDecodeBytes } = require('../internal/percent-encoding.js');
const { proxyFor } = require('../internal/http/proxy.js');

/**
 * @typedef {{url: InstanceType<typeof URL>, method: string, headers: InstanceType<typeof Headers>, body: Uint8Array | null}} Hop
 */

const MAX_REDIRECTS = 20;
/** So that a small body which nobody reads still frees its connection. */
const CHUNKS_READ_AHEAD = 4;
/** @type {Map<string | null, string>} */
const FORMATS = new Map(Object.entries({ gzip: 'gzip', deflate: 'deflate', br: 'brotli' }));
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
/** These describe the address and the framing, which are not the script's to choose. */
const MANAGED_HEADERS = new Set(['content-length', 'expect', 'host', 'transfer-encoding', 'upgrade']);

/** @param {{protocol: string, port: string}} url */
const portOf = (url) => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

/**
 * Has both Node's `cause` and Bun's `code`.
 * @param {any} cause
 */
function networkError(cause, message = 'fetch failed') {
  const code = cause.code === 'ECONNREFUSED' ? 'ConnectionRefused' : cause.code;
  return Object.assign(new TypeError(message, { cause }), { code });
}

/**
 * Some servers send `deflate` without its zlib header, whose first byte names the method 8.
 * @param {string} format
 * @param {Uint8Array} firstChunk
 */
function decompressor(format, firstChunk) {
  const isRaw = format === 'deflate' && (firstChunk[0] & 0x0f) !== 8;
  return binding('zlib').codec(isRaw ? 'deflate-raw' : format, false, 0);
}

/**
 * Frees the connection of a body that nobody can read any more.
 * @type {FinalizationRegistry<() => void>}
 */
const abandoned = new FinalizationRegistry((close) => close());

/** One request on the network, which the signal can end at any point. */
class Transfer {
  #exchange = binding('http').open();
  #signal;
  /** @type {(reason: unknown) => void} */
  #interrupt = () => {};
  #abort = () => {
    this.#interrupt(this.#signal.reason);
    this.close();
  };

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#signal = signal;
    signal.addEventListener('abort', this.#abort);
  }

  /** @template T @param {() => Promise<T>} start @param {string} [failure] @returns {Promise<T>} */
  async #await(start, failure) {
    try {
      this.#signal.throwIfAborted();
      return await held(
        new Promise((resolve, reject) => {
          this.#interrupt = reject;
          start().then(resolve, (cause) => reject(networkError(cause, failure)));
        }),
      );
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** @param {Hop} hop @param {InstanceType<typeof URL> | null} proxy */
  send({ url, method, headers, body }, proxy) {
    return this.#await(async () => {
      validateHeaderName(method, 'Method');
      const scheme = url.protocol.slice(0, -1);
      const head = await this.#exchange.send(
        scheme,
        url.hostname,
        portOf(url),
        proxy?.hostname ?? null,
        portOf(proxy ?? url),
        method,
        (proxy && scheme === 'http' ? url.origin : '') + url.pathname + url.search,
        { host: url.host, ...Object.fromEntries([...headers].filter(([name]) => !MANAGED_HEADERS.has(name))) },
        body ?? (['POST', 'PUT', 'PATCH'].includes(method) ? new Uint8Array(0) : null),
      );
      return { ...head, headers: new Headers(head.headers) };
    });
  }

  /** @param {InstanceType<typeof Headers>} headers */
  async *#decodedChunks(headers) {
    const format = FORMATS.get(headers.get('content-encoding'));
    // Made for the first chunk, since an empty body is empty in any coding.
    let codec;
    try {
      for (let chunk; (chunk = await this.#exchange.read());) {
        if (format) codec ??= decompressor(format, chunk);
        yield codec ? codec.update(chunk, false) : chunk;
      }
      if (codec) yield codec.finish();
    } finally {
      this.close();
    }
  }

  /** @param {InstanceType<typeof Headers>} headers */
  body(headers) {
    const chunks = this.#decodedChunks(headers);
    const ahead = Array.from({ length: CHUNKS_READ_AHEAD }, () => chunks.next());
    // A failure is for whoever reads that far.
    Promise.allSettled(ahead);
    /** @returns {Promise<Uint8Array | null>} */
    const read = async () => {
      const { done, value } = await this.#await(() => ahead.shift() ?? chunks.next(), 'terminated');
      if (done) return null;
      return value.length === 0 ? read() : value;
    };
    const close = this.close.bind(this);
    abandoned.register(read, close);
    return new ChunkSource(read, close);
  }

  close() {
    this.#signal.removeEventListener('abort', this.#abort);
    this.#exchange.close();
  }
}

/** @param {Hop} hop @param {number} status @param {string} location @returns {Hop} */
function redirected(hop, status, location) {
  const url = URL.parse(location, hop.url);
  if (!url?.protocol.startsWith('http')) throw networkError(new Error('The redirect does not lead to an HTTP(S) URL'));
  const headers = new Headers(hop.headers);
  if (url.origin !== hop.url.origin)
    for (const name of ['authorization', 'cookie', 'proxy-authorization']) headers.delete(name);
  const becomesGet = status === 303 ? hop.method !== 'HEAD' : status <= 302 && hop.method === 'POST';
  if (becomesGet) headers.delete('content-type');
  return becomesGet ? { url, headers, method: 'GET', body: null } : { ...hop, url, headers };
}

/** @param {InstanceType<typeof URL>} url */
function fetchLocal(url) {
  if (url.protocol === 'file:') return new Response(require('../bun/file.js').file(url));
  const [, type, base64, data] = /^data:([^,]*?)(;base64)?,([^#]*)/.exec(url.href) ?? [];
  if (data === undefined) throw networkError(new Error('unknown scheme'));
  const bytes = base64 ? Buffer.from(decodeURIComponent(data), 'base64') : percentDecodeBytes(data);
  return new Response(bytes, { headers: { 'content-type': type || 'text/plain;charset=US-ASCII' } });
}

/**
 * A stream may never end, so the signal ends the wait for it.
 * @param {InstanceType<typeof Request>} request
 * @returns {Promise<Uint8Array | null>}
 */
async function wholeBody(request) {
  const content = Body.take(request);
  if (content === null || content instanceof Uint8Array) return content;
  const { signal } = request;
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener('abort', abort);
    require('../internal/consume.js')
      .bytes(content)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}

/** @param {InstanceType<typeof Request>} request @returns {Promise<Hop>} */
async function firstHop(request) {
  const body = await wholeBody(request);
  const url = new URL(request.url);
  const headers = new Headers(request.headers);
  const login =
    url.username && `Basic ${Buffer.from(percentDecodeBytes(`${url.username}:${url.password}`)).toString('base64')}`;
  const defaults = {
    accept: '*/*',
    'accept-encoding': 'gzip, deflate',
    'user-agent': `Bun/${process.versions.bun}`,
    authorization: login,
  };
  for (const [name, value] of Object.entries(defaults)) if (value && !headers.has(name)) headers.set(name, value);
  return { url, method: request.method, headers, body };
}

/** @param {unknown} input @param {Record<string, any>} [init] */
async function fetch(input, init) {
  for (const option of ['unix', 'tls'])
    if (init?.[option]) throw require('../internal/unsupported.js').unsupported(`The fetch option ${option}`);
  const request = new Request(input, init);
  let hop = await firstHop(request);
  if (hop.url.protocol !== 'http:' && hop.url.protocol !== 'https:') return fetchLocal(hop.url);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const proxy = proxyFor(hop.url, init?.proxy);
    const transfer = new Transfer(request.signal);
    const { status, statusText, headers } = await transfer.send(hop, proxy);
    const location = REDIRECT_STATUSES.includes(status) && request.redirect !== 'manual' && headers.get('location');
    if (!location) {
      // Even an absent body is read, since that returns the connection to the pool.
      const body = transfer.body(headers);
      const response = new Response(hop.method !== 'HEAD' && statusHasBody(status) ? body : null, { headers });
      const url = hop.url.href.split('#')[0];
      return Object.assign(response, {
        status,
        statusText,
        type: 'basic',
        url,
        redirected: redirects > 0,
      });
    }
    transfer.close();
    if (request.redirect === 'error') throw networkError(new Error('unexpected redirect'));
    hop = redirected(hop, status, location);
  }
  throw networkError(new Error('redirect count exceeded'));
}

module.exports = { fetch };
