// One request of fetch, on a connection of its own. No connection is reused, so none can have gone
// stale, and no request is ever sent again.
const { MessageReader } = require('./reader.js');
const { asBuffer } = require('../as-buffer.js');
const { toBytes } = require('../encoding.js');
const { codedError } = require('../errors.js');
const { validateHeaderName } = require('./syntax.js');

/** @typedef {{protocol: string, origin: string, host: string, hostname: string, port: string, pathname: string, search: string}} Url */
/** @typedef {{url: Url, method: string, headers: Iterable<string[]>, body: Uint8Array | null}} Request */

/** These describe the connection and the framing, which are not the script's to choose. */
const MANAGED_HEADERS = new Set(['connection', 'content-length', 'expect', 'host', 'transfer-encoding', 'upgrade']);

/** @param {Url} url */
const hostOf = (url) => url.hostname.replace(/^\[(.*)\]$/, '$1');

/** @param {Url} url */
const portOf = (url) => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

/** @param {string} method @param {string} target @param {string[][]} fields */
function headOf(method, target, fields) {
  const lines = fields.map(([name, value]) => `${name}: ${value}\r\n`);
  return toBytes(`${method} ${target} HTTP/1.1\r\n${lines.join('')}\r\n`, 'latin1');
}

class Exchange {
  #socket = binding('sockets').open();
  #reader = new MessageReader(async () => {
    const bytes = await this.#socket.read();
    return bytes && asBuffer(bytes);
  });

  /**
   * @param {Request} request
   * @param {Url | null} proxy
   * @returns the head of the response
   */
  async send({ url, method, headers, body }, proxy) {
    validateHeaderName(method, 'Method');
    const secure = url.protocol === 'https:';
    await this.#socket.connect(hostOf(proxy ?? url), portOf(proxy ?? url), null);
    if (secure && proxy) await this.#tunnel(`${url.hostname}:${portOf(url)}`);
    if (secure) await this.#socket.secure(hostOf(url), true, null);

    const fields = [
      ['host', url.host],
      ['connection', 'close'],
      ...[...headers].filter(([name]) => !MANAGED_HEADERS.has(name)),
    ];
    if (body || ['POST', 'PUT', 'PATCH'].includes(method)) fields.push(['content-length', String(body?.length ?? 0)]);
    await this.#socket.write(headOf(method, (proxy && !secure ? url.origin : '') + url.pathname + url.search, fields));
    // A server may answer without reading the body. Whatever else goes wrong, reading fails too.
    if (body?.length) this.#socket.write(body).catch(() => {});
    return this.#readFinalHead();
  }

  /** @param {{get(name: string): string | null}} headers those of the response */
  readBody(headers) {
    const framing = ['transfer-encoding', 'content-length'].map((name) => [name, headers.get(name) ?? undefined]);
    return this.#reader.readBody(Object.fromEntries(framing), Infinity);
  }

  close() {
    this.#socket.close();
  }

  /** @param {string} authority */
  async #tunnel(authority) {
    await this.#socket.write(headOf('CONNECT', authority, [['host', authority]]));
    const { statusCode } = await this.#readFinalHead();
    if (statusCode >= 300) throw codedError('ERR_PROXY_TUNNEL', `The proxy answered ${statusCode} for ${authority}`);
  }

  async #readFinalHead() {
    for (;;) {
      const head = await this.#reader.readResponseHead();
      if (head === null) throw codedError('ECONNRESET', 'other side closed');
      if (head.statusCode >= 200) return head;
    }
  }
}

module.exports = { Exchange };
