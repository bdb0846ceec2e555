// The plugin's thread's way to the host, through the thread of `link.js`.
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { Cell, frame } from './shared.js';

// Captured before a plugin can replace them.
const { parse, stringify } = JSON;

const [path, megabytes] = process.argv.splice(2);
const { port1: answers, port2 } = new MessageChannel();

export const cells = new Int32Array(new SharedArrayBuffer(Object.keys(Cell).length * Int32Array.BYTES_PER_ELEMENT));

export const link = new Worker(new URL('link.js', import.meta.url), {
  workerData: { path, megabytes: Number(megabytes), cells, answers: port2 },
  transferList: [port2],
});

/** @param {string} kind @param {string} json */
export const send = (kind, json) => link.postMessage(frame(kind, json));

/** Runs what blocks without computing. @template T @param {() => T} action */
export function waiting(action) {
  Atomics.store(cells, Cell.WAITING, 1);
  try {
    return action();
  } finally {
    Atomics.store(cells, Cell.WAITING, 0);
  }
}

/** Blocks until the host has answered. @param {string} kind @param {object} question @returns {any} */
export function ask(kind, question) {
  Atomics.store(cells, Cell.ANSWERED, 0);
  send(kind, stringify(question));
  waiting(() => Atomics.wait(cells, Cell.ANSWERED, 0));
  return parse(receiveMessageOnPort(answers)?.message);
}

/** Runs no more of the plugin's code. The host then ends the process. @param {string} reason @returns {never} */
export function end(reason) {
  send('ENDED', stringify({ reason }));
  for (;;) Atomics.wait(cells, Cell.WAITING, Atomics.load(cells, Cell.WAITING));
}
