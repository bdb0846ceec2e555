// Timing, and what Linux and the JDK tell of a running JVM.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const LIMIT_MS = 180_000;
const TICKS_PER_SECOND = 100;

/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** A row of a Markdown table. @param {unknown[]} cells */
export const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);

/** @param {string[]} titles */
export function heading(...titles) {
  row(...titles);
  row(...titles.map(() => '---'));
}

/** @template T @param {string} what @param {() => T | Promise<T>} probe @returns {Promise<NonNullable<T>>} */
export async function until(what, probe) {
  for (const end = Date.now() + LIMIT_MS; Date.now() < end; await sleep(10)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Waited in vain for ${what}`);
}

/** The milliseconds of each run of `work`, for as long as `duration`. @param {number} duration @param {(run: number) => Promise<unknown>} work */
export async function repeatFor(duration, work) {
  const times = [];
  for (const end = performance.now() + duration; performance.now() < end; ) {
    const start = performance.now();
    if (!(await work(times.length))) throw new Error('A call failed');
    times.push(performance.now() - start);
  }
  return times;
}

/** In milliseconds. @param {() => Promise<unknown>} work */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** @param {number} count @param {() => Promise<number>} sample */
export async function times(count, sample) {
  const samples = [];
  while (samples.length < count) samples.push(await sample());
  return samples;
}

/** @param {number[]} pids @param {string} field */
const totalMb = (pids, field) =>
  pids.reduce((sum, pid) => sum + Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(fs.readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]), 0) / 1024;

/** @param {number[]} pids */
export const residentMb = (pids) => totalMb(pids, 'Rss');

/** A page that processes share counts for each by its part. @param {number[]} pids */
export const proportionalMb = (pids) => totalMb(pids, 'Pss');

/** @param {number} pid */
export function cpuSeconds(pid) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/.*\) /s, '').split(' ');
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
}

/** The heap after a full collection, which taking a histogram forces. @param {number} pid */
export async function footprint(pid) {
  // The serial collector moves everything only in every fourth full collection. The others leave dead
  // objects in place as arrays of ints, which the histogram counts.
  const totals = [];
  for (let i = 0; i < 4; i++) {
    const { stdout } = await promisify(execFile)('jcmd', [String(pid), 'GC.class_histogram'], { maxBuffer: 1 << 26 });
    totals.push(Number(/^Total\s+\d+\s+(\d+)/m.exec(stdout)?.[1]));
  }
  return {
    heapMb: Math.min(...totals) / 2 ** 20,
    threads: fs.readdirSync(`/proc/${pid}/task`).length,
    files: fs.readdirSync(`/proc/${pid}/fd`).length,
  };
}
