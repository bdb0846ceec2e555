/**
 * A web stream that reads only when asked to.
 * @param {() => unknown} read gives, or promises, the next chunk; null at the end
 * @param {() => unknown} [cancel]
 * @returns {ReadableStream}
 */
function pullStream(read, cancel) {
  const { ReadableStream } = require('../node/stream/web.js');
  /** @param {ReadableStreamDefaultController} controller */
  async function pull(controller) {
    const chunk = await read();
    if (chunk === null) controller.close();
    else controller.enqueue(chunk);
  }
  return new ReadableStream({ pull, cancel: () => void cancel?.() }, { highWaterMark: 0 });
}

/**
 * A web stream of one chunk.
 * @param {() => Uint8Array} load
 */
function streamOf(load) {
  let taken = false;
  return pullStream(() => {
    const bytes = taken ? null : load();
    taken = true;
    return bytes?.length ? bytes : null;
  });
}

module.exports = { pullStream, streamOf };
