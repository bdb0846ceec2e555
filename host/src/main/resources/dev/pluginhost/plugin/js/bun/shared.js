// What the two threads of a Bun worker share. Bun runs the plugin on the first, and `link.js` on the second.

/** The places in the array that both threads can read while the plugin holds its own. */
export const Cell = {
  /** Goes up while the plugin's event loop turns. */
  HEARTBEAT: 0,
  /** 1 while the plugin waits for a child or for the host, which is not computing. */
  WAITING: 1,
  /** 1 once the host's answer to a question has been posted. */
  ANSWERED: 2,
  /** How many events the plugin has yet to take. */
  EVENTS: 3,
};

/** A frame of the Java class Frame. A Bun worker has only one realm. @param {string} kind @param {string} json */
export const frame = (kind, json) => `${kind} 1 ${json}\n`;
