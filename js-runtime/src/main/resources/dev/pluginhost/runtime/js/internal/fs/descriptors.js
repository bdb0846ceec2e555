// The synchronous operations on file descriptors. The numbers are the realm's own, not the system's.
const { asFileError, orStandardStream, parseMode, withPath } = require('./calls.js');
const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY } = require('./constants.js');

/** @typedef {import('./calls.js').PathLike} PathLike */
/** @typedef {{file: OpenFile, path: string, stat: number[]}} Entry */

const files = binding('files');
const encoding = () => require('../encoding.js');

/** @type {Map<number, Entry>} */
const open = new Map();
let lastDescriptor = 2;

/** @param {string | number} flags */
function parseFlags(flags) {
  if (typeof flags === 'number') return flags;
  const known = ['r', 'w', 'a'].find((letter) => flags.includes(letter));
  if (!known || flags.length > 3) throw require('../errors.js').invalidValue('flags', `'${flags}'`);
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
  return typeof position === 'number' || typeof position === 'bigint' ? Number(position) : -1;
}

/**
 * The part of a buffer that read or write is to use.
 * @param {ArrayBufferView} buffer
 * @param {any[]} rest options, or their values in order
 */
function windowOf(buffer, rest) {
  const options =
    typeof rest[0] === 'object' && rest[0] !== null ? rest[0] : { offset: rest[0], length: rest[1], position: rest[2] };
  const offset = options.offset ?? 0;
  const length = options.length ?? buffer.byteLength - offset;
  if (offset < 0 || length < 0 || offset + length > buffer.byteLength) {
    throw require('../errors.js').outOfRange('length', `<= ${buffer.byteLength - offset}`, length);
  }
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
  const { bytes, position } = windowOf(buffer, rest);
  const read = withDescriptor('read', fd, ({ file }) => file.read(bytes.length, position));
  bytes.set(read);
  return read.length;
}

/** @param {number} fd @param {string | ArrayBufferView} data @param {any[]} rest */
function writeSync(fd, data, ...rest) {
  const { bytes, position } =
    typeof data === 'string'
      ? { bytes: encoding().toBytes(data, rest[1]), position: positionOf(rest[0]) }
      : windowOf(data, rest);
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
  return new (require('./stats.js').Stats)(withDescriptor('fstat', fd, currentStat), options?.bigint);
}

/** @param {number} fd */
function fsyncSync(fd) {
  withDescriptor('fsync', fd, ({ file }) => file.sync());
}

/** @param {number} fd @param {number} [length] */
function ftruncateSync(fd, length = 0) {
  withDescriptor('ftruncate', fd, ({ file }) => file.truncate(length));
}

module.exports = {
  parseFlags,
  pathOf,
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
