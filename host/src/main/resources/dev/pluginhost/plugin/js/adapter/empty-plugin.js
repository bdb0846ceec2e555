/** @import { Adapted } from './types.js' */

/** @returns {Adapted} */
export const emptyPlugin = () => ({ tools: new Map(), prompts: new Map(), servers: {}, withoutEffect: new Set() });
