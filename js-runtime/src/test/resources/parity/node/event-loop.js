const { AsyncLocalStorage } = require('node:async_hooks');
const EventEmitter = require('node:events');
const fs = require('node:fs');
const timers = require('node:timers/promises');

const order = [];
await new Promise((resolve) => {
  setTimeout(() => {
    setImmediate(() => resolve(order.push('immediate')));
    queueMicrotask(() => {
      process.nextTick(() => order.push('tick from microtask'));
      queueMicrotask(() => order.push('second microtask'));
    });
    process.nextTick(() => order.push('tick'));
    clearTimeout(Number(setTimeout(() => order.push('cleared'))));
    clearImmediate(setImmediate(() => order.push('cleared')));
  });
});
console.log(order.join());

let rounds = 0;
await new Promise((resolve) => {
  const interval = setInterval(() => ++rounds === 3 && resolve(clearInterval(interval)), 1);
});
console.log(
  rounds,
  setTimeout(() => console.log('never'), 1e9)
    .unref()
    .hasRef(),
  await timers.setTimeout(1, 'value'),
);
console.log(await timers.setTimeout(1e9, 0, { signal: AbortSignal.abort() }).catch((error) => error.code));

const storage = new AsyncLocalStorage();
const observe = async () => {
  await timers.setImmediate();
  return new Promise((resolve) => fs.stat('.', () => setTimeout(() => resolve(storage.getStore()))));
};
console.log(await Promise.all([storage.run('a', observe), storage.run('b', observe), observe()]));

function Legacy() {
  EventEmitter.call(this);
}
require('node:util').inherits(Legacy, EventEmitter);
const emitter = new Legacy();
emitter.once('x', (value) => console.log('once', value)).prependListener('x', () => console.log('first'));
console.log(emitter.emit('x', 1), emitter.listenerCount('x'), emitter.removeAllListeners().emit('x'));
const events = EventEmitter.on(emitter, 'n');
emitter.emit('n', 1, 2);
emitter.emit('error', new Error('stop'));
console.log((await events.next()).value, await events.next().catch((error) => error.message));

const controller = new AbortController();
const combined = AbortSignal.any([controller.signal]);
combined.onabort = (event) => console.log(event.type, combined.reason.name);
controller.abort();

process.once('uncaughtException', (error) => console.log('uncaught', error.message));
process.once('unhandledRejection', (error) => console.log('unhandled', error.message));
setImmediate(() => {
  setImmediate(() => Promise.reject(new Error('rejected')));
  throw new Error('thrown');
});
