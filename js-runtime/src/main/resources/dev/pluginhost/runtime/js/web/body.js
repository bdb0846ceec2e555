// The body of a Request or a Response. It becomes a web stream only if a script asks for one.
const { Headers } = require('./headers.js');
const { concatBytes, decode, toBytes } = require('../internal/encoding.js');

/** Chunks that are read on demand. */
class ChunkSource {
  /** @param {() => Promise<unknown>} read gives null at the end @param {() => unknown} cancel */
  constructor(read, cancel) {
    this.read = read;
    this.cancel = cancel;
  }

  async *[Symbol.asyncIterator]() {
    for (let chunk = await this.read(); chunk !== null; chunk = await this.read()) yield chunk;
  }
}

/** @typedef {Uint8Array | ChunkSource | ReadableStream | null} Content */

/** Whether a web stream has been read from or cancelled, which it shows by no public means. @param {any} content */
const isDisturbed = (content) => content?._disturbed === true;

/** @param {any} content */
const isUnusable = (content) => isDisturbed(content) || content?.locked === true;

/** Leaves the stream locked, as the standard has it. @param {ReadableStream} stream */
function chunksOf(stream) {
  const reader = stream.getReader();
  return new ChunkSource(
    () => reader.read().then(({ done, value }) => (done ? null : toBytes(value))),
    () => reader.cancel(),
  );
}

/** @param {any} init @returns {{content: Content, type?: string}} */
function extract(init) {
  if (init == null) return { content: null };
  if (isUnusable(init)) throw new TypeError('The stream of a body must be neither locked nor read from');
  if (init instanceof ChunkSource || typeof init.getReader === 'function') return { content: init };
  if (init instanceof ArrayBuffer || ArrayBuffer.isView(init)) return { content: toBytes(init).slice() };
  if (init[Symbol.toStringTag] === 'AsyncGeneratorFunction') return extract(init());
  if (init[Symbol.asyncIterator]) {
    const chunks = init[Symbol.asyncIterator]();
    const read = () =>
      chunks.next().then((/** @type {IteratorResult<unknown>} */ { done, value }) => (done ? null : toBytes(value)));
    return { content: new ChunkSource(read, () => chunks.return?.()) };
  }
  switch (init[Symbol.toStringTag]) {
    case 'Blob':
    case 'File':
      return { content: require('./blob.js').bytesOf(init), type: init.type };
    case 'FormData': {
      const { bytes, type } = require('./form-data.js').encodeMultipart(init);
      return { content: bytes, type };
    }
    case 'URLSearchParams':
      return { content: toBytes(String(init)), type: 'application/x-www-form-urlencoded;charset=UTF-8' };
    default:
      return { content: toBytes(String(init)), type: 'text/plain;charset=UTF-8' };
  }
}

class Body {
  #content;
  /** @type {InstanceType<typeof Headers>} */
  #headers;
  #used = false;
  #consumed = false;

  /** @param {unknown} init @param {unknown} headers */
  constructor(init, headers) {
    const { content, type } = extract(init);
    this.#content = content;
    this.#headers = new Headers(headers);
    if (type && !this.#headers.has('content-type')) this.#headers.set('content-type', type);
  }

  /**
   * The content as it is, for sending or for another message. The body counts as used.
   * @param {Body} message
   */
  static take(message) {
    if (message.#used || isUnusable(message.#content))
      throw new TypeError('Body is unusable: Body has already been read');
    message.#used = message.#content !== null;
    return message.#content;
  }

  /**
   * The content for a clone.
   * @param {Body} message
   */
  static copy(message) {
    if (message.#used || isUnusable(message.#content)) throw new TypeError('Body has already been consumed.');
    if (message.#content === null || message.#content instanceof Uint8Array) return message.#content;
    const [own, other] = /** @type {ReadableStream} */ (message.body).tee();
    message.#content = own;
    return other;
  }

  get headers() {
    return this.#headers;
  }

  /** @returns {ReadableStream | null} */
  get body() {
    const { pullStream, streamOf } = require('../internal/pull-stream.js');
    const content = this.#content;
    if (this.#consumed && (content instanceof Uint8Array || content instanceof ChunkSource)) {
      this.#content = pullStream(() => null);
      this.#content.getReader();
      return this.#content;
    }
    if (content instanceof Uint8Array) return (this.#content = streamOf(() => content));
    if (content instanceof ChunkSource) return (this.#content = pullStream(content.read, content.cancel));
    return content;
  }

  get bodyUsed() {
    return this.#used || isDisturbed(this.#content);
  }

  async bytes() {
    const content = Body.take(this) ?? new Uint8Array(0);
    this.#consumed = true;
    if (content instanceof Uint8Array) return concatBytes([content]);
    return require('../internal/consume.js').bytes(content instanceof ChunkSource ? content : chunksOf(content));
  }

  async arrayBuffer() {
    return (await this.bytes()).buffer;
  }

  async text() {
    const text = decode(await this.bytes());
    return text[0] === '\ufeff' ? text.slice(1) : text;
  }

  async json() {
    return JSON.parse(await this.text());
  }

  async blob() {
    return new (require('./blob.js').Blob)([await this.bytes()], { type: this.headers.get('content-type') ?? '' });
  }

  async formData() {
    return require('./form-data.js').parseForm(await this.bytes(), this.headers.get('content-type') ?? '');
  }
}

module.exports = { Body, ChunkSource };
