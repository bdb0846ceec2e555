/** @template T @param {T} plugin */
export const define = (plugin) => plugin;
