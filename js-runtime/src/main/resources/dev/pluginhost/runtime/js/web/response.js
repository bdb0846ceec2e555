const { Body } = require('./body.js');
const { Headers } = require('./headers.js');

/** @typedef {{status?: number, statusText?: string, headers?: unknown}} Init */

const BODILESS_STATUSES = [101, 204, 205, 304];

class Response extends Body {
  type = 'default';
  url = '';
  redirected = false;

  /** @param {unknown} [body] @param {Init | null} [init] */
  constructor(body, init) {
    const { status = 200, statusText = '', headers } = init ?? {};
    if (!(status >= 200 && status <= 599))
      throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
    if (statusText && /[^\t -~\x80-\xff]/.test(statusText)) throw new TypeError('Invalid statusText');
    super(BODILESS_STATUSES.includes(status) ? null : body, headers);
    this.status = status;
    this.statusText = statusText;
  }

  /** @param {unknown} data @param {Init} [init] */
  static json(data, init) {
    const headers = new Headers(init?.headers);
    if (!headers.has('content-type')) headers.set('content-type', 'application/json');
    return new Response(JSON.stringify(data), { ...init, headers });
  }

  /** @param {unknown} url */
  static redirect(url, status = 302) {
    if (![301, 302, 303, 307, 308].includes(status))
      throw new RangeError(`Invalid status code for a redirect: ${status}`);
    return new Response(null, { status, headers: { location: String(url) } });
  }

  static error() {
    return Object.assign(new Response(), { type: 'error', status: 0 });
  }

  get ok() {
    return this.status >= 200 && this.status < 300;
  }

  get [Symbol.toStringTag]() {
    return 'Response';
  }

  clone() {
    const { status, statusText, type, url, redirected } = this;
    return Object.assign(new Response(Body.copy(this), { headers: this.headers }), {
      status,
      statusText,
      type,
      url,
      redirected,
    });
  }
}

module.exports = { Response };
