// What the Java classes Watchdog and BusyMeter are to GraalJS.
import { Cell } from './shared.js';

const TICK_MILLIS = 100;
/** A longer gap between ticks is a pause of the whole process, and nobody's computing. */
const LONGEST_TICK_MILLIS = 250;

export class Watchdog {
  #cells;
  #busyLimit;
  #megabytes;
  #loaded = false;
  #lastTick = performance.now();
  #heartbeat = 0;
  #computed = 0;
  /** Since a call was given up, if the plugin has not yielded since. @type {number | undefined} */
  #blocked;

  /** @param {Int32Array} cells @param {number} busyLimit @param {number} megabytes @param {(reason: string) => void} end */
  constructor(cells, busyLimit, megabytes, end) {
    this.#cells = cells;
    this.#busyLimit = busyLimit;
    this.#megabytes = megabytes;
    const timer = setInterval(() => {
      const reason = this.#tooLarge() ?? this.#tooBusy();
      if (!reason) return;
      clearInterval(timer);
      end(reason);
    }, TICK_MILLIS);
  }

  /** Loading has a deadline of its own. */
  onLoaded() {
    this.#loaded = true;
  }

  onAbandoned() {
    this.#blocked ??= 0;
  }

  #tooLarge() {
    const used = Math.floor(process.memoryUsage.rss() / 2 ** 20);
    return used > this.#megabytes ? `it took over ${this.#megabytes} MB of memory (pluginHost.pluginHeapMegabytes)` : undefined;
  }

  #tooBusy() {
    const now = performance.now();
    const passed = Math.min(now - this.#lastTick, LONGEST_TICK_MILLIS);
    this.#lastTick = now;
    const heartbeat = Atomics.load(this.#cells, Cell.HEARTBEAT);
    if (heartbeat !== this.#heartbeat || !this.#loaded) {
      this.#heartbeat = heartbeat;
      this.#computed = 0;
      this.#blocked = undefined;
      return undefined;
    }
    if (!Atomics.load(this.#cells, Cell.WAITING)) this.#computed += passed;
    if (this.#blocked !== undefined) this.#blocked += passed;
    if (this.#computed > this.#busyLimit) return `it computed for over ${this.#busyLimit} ms without yielding (pluginHost.pluginBusyLimit)`;
    return (this.#blocked ?? 0) > this.#busyLimit ? `it was still blocked ${this.#busyLimit} ms after a call was given up` : undefined;
  }
}
