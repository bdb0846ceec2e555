// What the transforms of the 2.x API edit.
import { copy } from '../host.js';
import { serverChanges } from '../servers.js';

/** @import { Json } from '../types.js' */

/** @param {Map<string, any>} items @param {(item: any) => string} idOf */
export function listEditor(items, idOf) {
  return {
    list: () => [...items.values()],
    get: (/** @type {string} */ id) => items.get(id),
    add: (/** @type {any} */ item) => void items.set(idOf(item), { ...item, id: idOf(item) }),
    update: (/** @type {string} */ id, /** @type {(item: any) => void} */ edit) => void (items.has(id) && edit(items.get(id))),
    remove: (/** @type {string} */ id) => void items.delete(id),
  };
}

/** @param {Map<string, any>} tools */
export function toolEditor(tools) {
  const idOf = (/** @type {any} */ { name, options }) => (options?.namespace ? `${options.namespace.replaceAll('.', '_')}_${name}` : name);
  // A namespace's description is for OpenCode's code mode. MCP has no place for it.
  return { ...listEditor(tools, idOf), namespace() {} };
}

/** @param {Json} entry */
function toV2({ enabled, timeout, ...rest }) {
  const timeouts = typeof timeout === 'number' ? { startup: timeout, catalog: timeout, execution: timeout } : timeout;
  return copy({ ...rest, ...(enabled === false && { disabled: true }), timeout: timeouts });
}

/** @param {Json} entry */
const fromV2 = ({ disabled, ...rest }) => ({ ...rest, ...(disabled !== undefined && { enabled: !disabled }) });

/** @param {Record<string, Json>} object @param {(value: Json) => Json} change */
const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

/** The entries that `edit` lays over the configured servers. @param {Record<string, Json>} configured @param {(editor: object) => void} edit */
export function editServers(configured, edit) {
  const before = mapValues(configured, toV2);
  const servers = new Map(Object.entries(copy(before)));
  const { get, update, remove } = listEditor(servers, String);
  const set = (/** @type {string} */ name, /** @type {Json} */ config) => void servers.set(name, copy(config));
  edit({ list: () => [...servers], get, set, update, remove });
  return mapValues(serverChanges(before, Object.fromEntries(servers)), fromV2);
}
