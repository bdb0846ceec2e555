const { EventTarget, MessageEvent, defineHandlers } = require('./events.js');
const { structuredClone } = require('./structured-clone.js');
const { defer } = require('../internal/loop.js');

/** @type {WeakMap<MessagePort, MessagePort>} */
const peers = new WeakMap();

/** Both ends are in one realm. Schedulers use them to run a task without a timer's delay. */
class MessagePort extends EventTarget {
  /** @param {unknown} message */
  postMessage(message) {
    const peer = peers.get(this);
    const data = structuredClone(message);
    defer(() => peer?.dispatchEvent(new MessageEvent('message', { data })));
  }

  close() {
    peers.delete(peers.get(this) ?? this);
    peers.delete(this);
  }

  /** A port is always started, and never keeps the realm from idling. */
  start() {}

  ref() {}

  unref() {}
}
defineHandlers(MessagePort.prototype, 'message');

class MessageChannel {
  port1 = new MessagePort();
  port2 = new MessagePort();

  constructor() {
    peers.set(this.port1, this.port2).set(this.port2, this.port1);
  }
}

module.exports = { MessageChannel, MessagePort };
