// What only some plugins need is loaded when they do, since loading is most of a plugin's start.

/** Takes a built-in, a package, or a path from this folder. @type {(specifier: string) => any} */
export const load = /** @type {any} */ (import.meta).require;
