const { S_IFBLK, S_IFCHR, S_IFDIR, S_IFIFO, S_IFLNK, S_IFMT, S_IFREG, S_IFSOCK } = require('./constants.js');

class FileKind {
  #kind;

  /** @param {number} mode */
  constructor(mode) {
    this.#kind = mode & S_IFMT;
  }

  isFile() {
    return this.#kind === S_IFREG;
  }

  isDirectory() {
    return this.#kind === S_IFDIR;
  }

  isSymbolicLink() {
    return this.#kind === S_IFLNK;
  }

  isBlockDevice() {
    return this.#kind === S_IFBLK;
  }

  isCharacterDevice() {
    return this.#kind === S_IFCHR;
  }

  isFIFO() {
    return this.#kind === S_IFIFO;
  }

  isSocket() {
    return this.#kind === S_IFSOCK;
  }
}

class Stats extends FileKind {
  /** @param {number[]} fields in the order of the Java class FileModes @param {boolean} [bigint] */
  constructor(fields, bigint = false) {
    super(fields[1]);
    this.dev = fields[0];
    this.mode = fields[1];
    this.nlink = fields[2];
    this.uid = fields[3];
    this.gid = fields[4];
    this.rdev = fields[5];
    this.blksize = 4096;
    this.ino = fields[6];
    this.size = fields[7];
    this.blocks = Math.ceil(this.size / 512);
    this.atimeMs = fields[8];
    this.mtimeMs = fields[9];
    this.ctimeMs = fields[10];
    this.birthtimeMs = fields[11];
    if (bigint) convertToBigInts(this);
    this.atime = new Date(Math.round(fields[8]));
    this.mtime = new Date(Math.round(fields[9]));
    this.ctime = new Date(Math.round(fields[10]));
    this.birthtime = new Date(Math.round(fields[11]));
  }
}

/** @param {Record<string, any>} stats */
function convertToBigInts(stats) {
  for (const [name, value] of Object.entries(stats)) {
    stats[name] = BigInt(Math.trunc(value));
    if (name.endsWith('Ms')) stats[name.replace('Ms', 'Ns')] = BigInt(Math.round(value * 1000)) * 1000n;
  }
}

class Dirent extends FileKind {
  /** @param {string} name @param {number} mode @param {string} parentPath */
  constructor(name, mode, parentPath) {
    super(mode);
    this.name = name;
    this.parentPath = parentPath;
    this.path = parentPath;
  }
}

module.exports = { Dirent, Stats };
