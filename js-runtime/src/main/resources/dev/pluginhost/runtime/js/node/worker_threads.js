// What a script sees on the main thread. No worker can be started.
const { lazyExports } = require('../internal/lazy.js');

module.exports = {
  isMainThread: true,
  isInternalThread: false,
  parentPort: null,
  workerData: null,
  threadId: 0,
  resourceLimits: {},
  SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'),
  // Libraries mark their objects as they are made. No object ever crosses to another thread.
  markAsUncloneable() {},
  markAsUntransferable() {},
  ...lazyExports(() => require('../web/message-channel.js'), 'MessageChannel', 'MessagePort'),
};
