// What `stat`, `statfs` and `readdir` tell of a file.
const constants = require("internal/fs/constants");

const type = Symbol("type");
const TIMES = ["atime", "mtime", "ctime", "birthtime"];

// Both kinds of Stats inherit from this one.
function StatsBase(dev, mode, nlink, uid, gid, rdev, blksize, ino, size, blocks) {
  this.dev = dev;
  this.mode = mode;
  this.nlink = nlink;
  this.uid = uid;
  this.gid = gid;
  this.rdev = rdev;
  this.blksize = blksize;
  this.ino = ino;
  this.size = size;
  this.blocks = blocks;
}

function Stats(dev, mode, nlink, uid, gid, rdev, blksize, ino, size, blocks, atimeMs, mtimeMs, ctimeMs, birthtimeMs) {
  StatsBase.call(this, dev, mode, nlink, uid, gid, rdev, blksize, ino, size, blocks);
  this.atimeMs = atimeMs;
  this.mtimeMs = mtimeMs;
  this.ctimeMs = ctimeMs;
  this.birthtimeMs = birthtimeMs;
  this.atime = new Date(Math.round(atimeMs));
  this.mtime = new Date(Math.round(mtimeMs));
  this.ctime = new Date(Math.round(ctimeMs));
  this.birthtime = new Date(Math.round(birthtimeMs));
}

// Each time comes as seconds and nanoseconds.
function BigIntStats(...numbers) {
  StatsBase.apply(this, numbers);
  const parts = numbers.slice(StatsBase.length);
  const times = TIMES.map((name, index) => [name, parts[2 * index] * 1_000_000_000n + parts[2 * index + 1]]);
  for (const [name, nanoseconds] of times) this[`${name}Ms`] = nanoseconds / 1_000_000n;
  for (const [name, nanoseconds] of times) this[`${name}Ns`] = nanoseconds;
  for (const name of TIMES) this[name] = new Date(Number(this[`${name}Ms`]));
}

Object.setPrototypeOf(Stats.prototype, StatsBase.prototype);
Object.setPrototypeOf(BigIntStats.prototype, StatsBase.prototype);

class StatFs {
  constructor(numbers) {
    [this.type, this.bsize, this.blocks, this.bfree, this.bavail, this.files, this.ffree] = numbers;
  }
}

class Dirent {
  constructor(name, typeNumber, parentPath) {
    this.name = name;
    this.parentPath = parentPath;
    this.path = parentPath;
    this[type] = typeNumber;
  }
}

for (const [name, modeBits, typeNumber] of [
  ["isDirectory", constants.S_IFDIR, constants.UV_DIRENT_DIR],
  ["isFile", constants.S_IFREG, constants.UV_DIRENT_FILE],
  ["isBlockDevice", constants.S_IFBLK, constants.UV_DIRENT_BLOCK],
  ["isCharacterDevice", constants.S_IFCHR, constants.UV_DIRENT_CHAR],
  ["isSymbolicLink", constants.S_IFLNK, constants.UV_DIRENT_LINK],
  ["isFIFO", constants.S_IFIFO, constants.UV_DIRENT_FIFO],
  ["isSocket", constants.S_IFSOCK, constants.UV_DIRENT_SOCKET],
]) {
  const { S_IFMT } = constants;
  StatsBase.prototype[name] = function () {
    return (Number(this.mode) & S_IFMT) === modeBits;
  };
  const isOfType = function () {
    return this[type] === typeNumber;
  };
  Object.defineProperty(Dirent.prototype, name, { value: isOfType, writable: true, configurable: true });
}

const createStats = numbers => (typeof numbers[0] === "bigint" ? new BigIntStats(...numbers) : new Stats(...numbers));

module.exports = { createStats, Dirent, StatFs, Stats };
