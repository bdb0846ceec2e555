const events = require('node:events');
const { EventEmitter, once } = events;

const capturing = new EventEmitter({ captureRejections: true }).on('work', async () => {
  throw new Error('late');
});
capturing.emit('work');
console.log((await once(capturing, 'error'))[0].message);

const [first, second] = [() => {}, () => {}];
const emitter = new EventEmitter().on('a', first).once('a', first).on('a', second);
console.log(emitter.listenerCount('a', first), emitter.listenerCount('a'));
emitter.on('removeListener', (name) => console.log('removed', name)).on('b', first);
emitter.removeAllListeners();

const { emitWarning } = process;
process.emitWarning = ({ name, type, count }) => console.log(name, type, count);
emitter.setMaxListeners(1).on('c', first).on('c', first).on('c', first);
process.emitWarning = emitWarning;

const controller = new AbortController();
events.setMaxListeners(3, controller.signal);
controller.signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
events.addAbortListener(controller.signal, () => console.log('aborted', events.getMaxListeners(controller.signal)));
controller.abort();
