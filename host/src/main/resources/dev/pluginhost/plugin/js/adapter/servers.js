// What a plugin has done to the configured MCP servers.
import { same } from './host.js';

/** @import { Json } from './types.js' */

/** @param {unknown} value */
const isObject = (value) => Object(value) === value && !Array.isArray(value);

/**
 * The entries to lay over `before` in order to get `after`. A change that leaves the server's
 * address alone is partial, so that it combines with the changes of other plugins.
 * @param {Record<string, Json>} before @param {Record<string, Json>} after
 */
export function serverChanges(before, after) {
  /** @type {Record<string, Json>} */
  const changes = Object.create(null);
  for (const name of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const [old, now] = [Object.hasOwn(before, name) ? before[name] : undefined, after[name]];
    if (same(old, now)) continue;
    if (!isObject(now)) {
      if (old) changes[name] = { enabled: false };
    } else if (!isObject(old)) {
      changes[name] = now;
    } else {
      const changed = Object.entries(now).filter(([field, value]) => !same(old[field], value));
      const whole = Object.keys(old).some((field) => now[field] === undefined) || changed.some(([field]) => /^(type|command|url)$/.test(field));
      if (whole || changed.length) changes[name] = whole ? now : Object.fromEntries(changed);
    }
  }
  return changes;
}
