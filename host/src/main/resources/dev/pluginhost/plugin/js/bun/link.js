// The second thread: it talks to the host, and ends a plugin that holds its thread or too much memory.
import { connect } from 'node:net';
import { parentPort, workerData } from 'node:worker_threads';
import { Cell, frame } from './shared.js';
import { Watchdog } from './watchdog.js';

const MAX_QUEUED_EVENTS = 1000;
const PLUGIN = /** @type {import('node:worker_threads').MessagePort} */ (parentPort);

/** @type {{path: string, megabytes: number, cells: Int32Array, answers: import('node:worker_threads').MessagePort}} */
const { path, megabytes, cells, answers } = workerData;
const socket = connect(path).setEncoding('utf8');
/** @type {Watchdog | undefined} */
let watchdog;
let losingEvents = false;

/** @param {string} kind @param {object} payload */
const send = (kind, payload) => socket.write(frame(kind, JSON.stringify(payload)));

/** @param {string} json */
function queueEvent(json) {
  const fits = Atomics.load(cells, Cell.EVENTS) < MAX_QUEUED_EVENTS;
  if (fits) {
    Atomics.add(cells, Cell.EVENTS, 1);
    PLUGIN.postMessage(['EVENT', json]);
  } else if (!losingEvents) {
    send('OUTPUT', { text: `(it is ${MAX_QUEUED_EVENTS} events behind, and loses the next ones)` });
  }
  losingEvents = !fits;
}

/** @type {Record<string, (json: string) => void>} */
const FRAMES = {
  OPEN(json) {
    watchdog = new Watchdog(cells, JSON.parse(json).busyLimit, megabytes, (reason) => send('ENDED', { reason }));
    PLUGIN.postMessage(['OPEN', json]);
  },
  ANSWER(json) {
    answers.postMessage(json);
    Atomics.store(cells, Cell.ANSWERED, 1);
    Atomics.notify(cells, Cell.ANSWERED);
  },
  MESSAGE: (json) => PLUGIN.postMessage(['MESSAGE', json]),
  EVENT: queueEvent,
  ABANDONED: () => watchdog?.onAbandoned(),
  PING: () => socket.write('PING 0 {}\n'),
  CLOSE: exit,
};

/** The host may have been killed, and then nobody else ends the plugin's children. */
function exit() {
  try {
    process.kill(-process.pid, 'SIGTERM');
  } catch {
    // This process leads no group, so the host has kept track of its children.
  }
  process.kill(process.pid, 'SIGKILL');
}

// Not readline, which also ends a line at characters that JSON leaves unescaped.
let unfinished = '';
socket.on('data', (/** @type {string} */ chunk) => {
  const lines = chunk.split('\n');
  lines[0] = unfinished + lines[0];
  unfinished = lines.pop() ?? '';
  for (const line of lines) {
    const kind = line.slice(0, line.indexOf(' '));
    FRAMES[kind](line.slice(line.indexOf(' ', kind.length + 1) + 1));
  }
});
socket.on('error', exit).on('end', exit).on('close', exit);
PLUGIN.on('message', (message) => (message.loaded ? watchdog?.onLoaded() : socket.write(message)));
