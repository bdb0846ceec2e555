// The synchronous operations on file descriptors. The numbers are the realm's own, not the system's.
const { asFileError, orStandardStream, parseMode, withPath } = require('./calls.js');
const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY, S_IFIFO } = require('./constants.js');

/** @typedef {import('./calls.js').PathLike} PathLike */
/** @typedef {{file: OpenFile, path: string, stat: number[]}} Entry */

const files = binding('files');
const encoding = () => require('../encoding.js');
const errors = () => require('../errors.js');
const validate = () => require('../validate.js');

/** @type {Map<number, Entry>} */
const open = new Map();
let lastDescriptor = 2;

const FLAGS = 'r r+ rs rs+ sr sr+ w w+ wx wx+ xw xw+ a a+ ax ax+ xa xa+ as as+ sa sa+'.split(' ');

/** @param {string | number} flags */
function parseFlags(flags) {
  if (typeof flags === 'number')
    return (flags | 0) === flags ? flags : validate().checkInteger(flags, 'flags', -(2 ** 31), 2 ** 31 - 1);
  if (!FLAGS.includes(flags)) throw errors().invalidValue('flags', flags);
  const known = ['r', 'w', 'a'].find((letter) => flags.includes(letter));
  const access = flags.includes('+') ? O_RDWR : known === 'r' ? O_RDONLY : O_WRONLY;
  const creation = known === 'r' ? 0 : O_CREAT | (known === 'w' ? O_TRUNC : O_APPEND);
  return access | creation | (flags.includes('x') ? O_EXCL : 0);
}

/** @template T @param {string} syscall @param {number} fd @param {(entry: Entry) => T} action */
function withDescriptor(syscall, fd, action) {
  const entry = open.get(fd);
  if (!entry) throw asFileError({ code: 'EBADF' }, syscall);
  try {
    return action(entry);
  } catch (error) {
    throw asFileError(error, syscall);
  }
}

/** @param {number} fd */
function pathOf(fd) {
  return withDescriptor('fstat', fd, ({ path }) => path);
}

/** @param {PathLike} file @param {string | number | null} [flags] @param {string | number | null} [mode] */
function openSync(file, flags, mode) {
  const standard = orStandardStream(file);
  if (typeof standard === 'number') return standard;
  const bits = parseFlags(flags ?? 'r');
  const entry = withPath('open', file, (path) => ({
    path,
    file: files.open(path, bits, parseMode(mode ?? 0o666)),
    stat: files.stat(path, true),
  }));
  open.set(++lastDescriptor, entry);
  return lastDescriptor;
}

/** @param {number} fd */
function closeSync(fd) {
  if (fd >= 0 && fd <= 2) return;
  withDescriptor('close', fd, ({ file }) => {
    open.delete(fd);
    file.close();
  });
}

/** @param {unknown} position */
function positionOf(position) {
  return typeof position === 'number' || typeof position === 'bigint'
    ? Math.min(Number(position), Number.MAX_SAFE_INTEGER)
    : -1;
}

/** @param {unknown} position */
function checkPosition(position) {
  if (typeof position !== 'bigint') validate().checkInteger(position, 'position', -1);
  else if (position < -1n || position >= 2n ** 63n)
    throw errors().outOfRange('position', '>= -1 && < 2 ** 63', position);
}

/**
 * The part of a buffer that read or write is to use.
 * @param {'read' | 'write'} kind
 * @param {ArrayBufferView} buffer
 * @param {any[]} rest options, or their values in order
 */
function transferOf(kind, buffer, rest) {
  if (!ArrayBuffer.isView(buffer)) {
    const expected = `${kind === 'write' ? 'string or ' : ''}an instance of Buffer, TypedArray, or DataView`;
    throw errors().invalidType('buffer', expected, buffer);
  }
  const options =
    typeof rest[0] === 'object' && rest[0] !== null
      ? validate().checkObject(rest[0], 'options')
      : { offset: rest[0], length: rest[1], position: rest[2] };
  const offset = validate().checkInteger(options.offset ?? 0, 'offset', 0);
  const room = buffer.byteLength - offset;
  const length = typeof options.length === 'number' ? Math.trunc(options.length) || 0 : room;
  if (kind === 'read' && length !== 0 && buffer.byteLength === 0)
    throw errors().invalidValue('buffer', buffer, 'is empty and cannot be written');
  if (room < 0) throw errors().outOfRange('offset', `<= ${buffer.byteLength}`, offset);
  if (length < 0 || length > room) throw errors().outOfRange('length', length < 0 ? '>= 0' : `<= ${room}`, length);
  if (kind === 'read') checkPosition(options.position ?? -1);
  return {
    bytes: encoding()
      .toBytes(buffer)
      .subarray(offset, offset + length),
    position: positionOf(options.position),
  };
}

/** @param {number} fd @param {ArrayBufferView} buffer @param {unknown[]} rest */
function readSync(fd, buffer, ...rest) {
  if (fd === 0) return 0;
  const { bytes, position } = transferOf('read', buffer, rest);
  const read = withDescriptor('read', fd, ({ file }) => file.read(bytes.length, position));
  bytes.set(read);
  return read.length;
}

/** @param {number} fd @param {string | ArrayBufferView} data @param {any[]} rest */
function writeSync(fd, data, ...rest) {
  const { bytes, position } =
    typeof data === 'string'
      ? {
          bytes: encoding().toBytes(data, encoding().isEncoding(rest[1]) ? rest[1] : 'utf8'),
          position: positionOf(rest[0]),
        }
      : transferOf('write', data, rest);
  if (fd === 1 || fd === 2) binding('realm').write(fd, encoding().decode(bytes));
  else withDescriptor('write', fd, ({ file }) => file.write(bytes, position));
  return bytes.length;
}

/** @param {typeof readSync} transfer */
function vectored(transfer) {
  /** @param {number} fd @param {ArrayBufferView[]} buffers @param {number | null} [position] */
  return (fd, buffers, position) =>
    buffers.reduce(
      (done, buffer) => done + transfer(fd, buffer, { position: position == null ? null : position + done }),
      0,
    );
}

/**
 * Java can only stat a path. If that no longer leads to the open file, what was seen at opening is used.
 * @param {Entry} entry
 */
function currentStat({ file, path, stat }) {
  const [INODE, SIZE] = [6, 7];
  const now = files.exists(path) ? files.stat(path, true) : undefined;
  return now?.[INODE] === stat[INODE] ? now : stat.with(SIZE, file.size());
}

/** @param {number} fd @param {{bigint?: boolean}} [options] */
function fstatSync(fd, options) {
  // A realm's standard streams are most like pipes.
  const fields =
    fd <= 2
      ? Array(12)
          .fill(0)
          .with(1, S_IFIFO | 0o600)
      : withDescriptor('fstat', fd, currentStat);
  return new (require('./stats.js').Stats)(fields, options?.bigint);
}

/** @param {number} fd */
function fsyncSync(fd) {
  withDescriptor('fsync', fd, ({ file }) => file.sync());
}

/** @param {number} fd @param {number} [length] */
function ftruncateSync(fd, length = 0) {
  withDescriptor('ftruncate', fd, ({ file }) => file.truncate(Math.max(length, 0)));
}

module.exports = {
  parseFlags,
  pathOf,
  transferOf,
  operations: {
    openSync,
    closeSync,
    readSync,
    writeSync,
    fstatSync,
    fsyncSync,
    ftruncateSync,
    fdatasyncSync: fsyncSync,
    readvSync: vectored(readSync),
    writevSync: vectored(writeSync),
  },
};
