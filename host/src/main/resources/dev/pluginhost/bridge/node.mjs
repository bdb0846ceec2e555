// The modules of Node that `attach` needs, and that are dear to import. An import runs every getter
// of a module: on Node 22 those of node:http load all of `fetch`, for 90 ms and 9 MB.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** @type {typeof import('node:crypto')} */
export const crypto = require('node:crypto');
/** @type {typeof import('node:fs')} */
export const fs = require('node:fs');
/** @type {typeof import('node:http')} */
export const http = require('node:http');
/** @type {typeof import('node:util')} */
export const util = require('node:util');
