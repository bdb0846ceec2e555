// The arguments that each function of node:fs takes. They are checked apart from the work, because a
// function with a callback throws for a bad argument at once, and works in a later turn.
const { optionsOf, parseMode, parseTime, pathText } = require('./calls.js');
const { parseFlags, transferOf } = require('./descriptors.js');

/** @typedef {(value: any, all: any[]) => any} Check */

const errors = () => require('../errors.js');
const validate = () => require('../validate.js');

/** @param {string} name @param {number} least @param {number} [most] @returns {Check} */
const integer =
  (name, least, most = Number.MAX_SAFE_INTEGER) =>
  (value) =>
    (Number.isInteger(value) && value >= least && value <= most) || validate().checkInteger(value, name, least, most);
/** @param {Check} check @returns {Check} */
const optional = (check) => (value, all) => value === undefined || value === null || check(value, all);
/** @param {string} name @returns {Check} */
const named = (name) => (value) => pathText(value, name);

const path = named('path');
const fd = integer('fd', 0, 2 ** 31 - 1);
const uid = integer('uid', -1, 2 ** 32 - 1);
const gid = integer('gid', -1, 2 ** 32 - 1);
const modeBits = optional(integer('mode', 0, 7));
/** @type {Check} */
const file = (value, all) => (typeof value === 'number' ? fd(value, all) : pathText(value));
/** @type {Check} */
const length = (value) => value === undefined || validate().checkInteger(value, 'len');
/** @type {Check} */
const time = (value) => parseTime(value);

/** @param {string[]} names @returns {Check} */
function withFlags(...names) {
  return (options) => {
    if (options === undefined) return;
    if (typeof options !== 'object' || options === null) throw errors().invalidType('options', 'object', options);
    for (const name of names) {
      if (options[name] !== undefined && typeof options[name] !== 'boolean')
        throw errors().invalidType(`options.${name}`, 'boolean', options[name]);
    }
  };
}

/** @type {Check} */
function data(value) {
  // Bun also takes an ArrayBuffer.
  if (typeof value !== 'string' && !ArrayBuffer.isView(value) && !(value instanceof ArrayBuffer))
    throw errors().invalidType('data', 'string or an instance of Buffer, TypedArray, or DataView', value);
}

/** @type {Check} */
function writeOptions(options) {
  const { flush } = optionsOf(options);
  if (flush !== undefined && flush !== null) validate().checkType(flush, 'options.flush', 'boolean');
}

/** @type {Check} */
function buffers(value) {
  if (!Array.isArray(value) || !value.every(ArrayBuffer.isView))
    throw errors().invalidType('buffers', 'an instance of ArrayBufferView[]', value);
}

/** @type {Check} */
function directoryOptions(options, all) {
  if (typeof options !== 'object' || options === null) return optional(parseMode)(options, all);
  return withFlags('recursive')(options, all);
}

/** @type {Check} */
function linkType(type) {
  if (typeof type === 'string' && !['dir', 'file', 'junction'].includes(type))
    throw errors().codedError(
      'ERR_FS_INVALID_SYMLINK_TYPE',
      `Symlink type must be one of "dir", "file", or "junction". Received "${type}"`,
    );
}

/** @type {Record<string, Check[]>} */
const SIGNATURES = {
  access: [path, modeBits],
  appendFile: [file, data, optional(writeOptions)],
  chmod: [path, parseMode],
  chown: [path, uid, gid],
  close: [fd],
  copyFile: [named('src'), named('dest'), modeBits],
  cp: [
    named('src'),
    named('dest'),
    withFlags('dereference', 'errorOnExist', 'force', 'preserveTimestamps', 'recursive', 'verbatimSymlinks'),
  ],
  fchmod: [fd, parseMode],
  fchown: [fd, uid, gid],
  fdatasync: [fd],
  fstat: [fd],
  fsync: [fd],
  ftruncate: [fd, length],
  futimes: [fd, time, time],
  lchown: [path, uid, gid],
  link: [named('existingPath'), named('newPath')],
  lstat: [path],
  lutimes: [path, time, time],
  mkdir: [path, directoryOptions],
  mkdtemp: [named('prefix'), optionsOf],
  open: [path, optional(parseFlags), optional(parseMode)],
  opendir: [path, optionsOf],
  read: [fd, (buffer, all) => transferOf('read', buffer, all.slice(2))],
  readFile: [file, optionsOf],
  readdir: [path, optionsOf],
  readlink: [path, optionsOf],
  readv: [fd, buffers],
  realpath: [path, optionsOf],
  rename: [named('oldPath'), named('newPath')],
  rm: [path, withFlags('force', 'recursive')],
  rmdir: [path, withFlags('recursive')],
  stat: [path],
  statfs: [path],
  symlink: [named('target'), path, linkType],
  truncate: [file, length],
  unlink: [path],
  utimes: [path, time, time],
  write: [fd, (buffer, all) => typeof buffer === 'string' || transferOf('write', buffer, all.slice(2))],
  writeFile: [file, data, optional(writeOptions)],
  writev: [fd, buffers],
};

/** @param {string} name without `Sync` @param {unknown[]} args */
function checkArguments(name, args) {
  const checks = SIGNATURES[name] ?? [];
  for (let i = 0; i < checks.length; i++) checks[i](args[i], args);
}

module.exports = { checkArguments };
