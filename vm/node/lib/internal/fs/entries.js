// What `stat` and `readdir` tell of a file.
const { fs: constants } = require("internal/constants");

const fileType = Symbol("type");
const TIMES = ["atime", "mtime", "ctime", "birthtime"];

class Stats {
  // The binding's numbers come in this order.
  constructor(numbers) {
    [
      this.dev,
      this.mode,
      this.nlink,
      this.uid,
      this.gid,
      this.rdev,
      this.blksize,
      this.ino,
      this.size,
      this.blocks,
      this.atimeMs,
      this.mtimeMs,
      this.ctimeMs,
      this.birthtimeMs,
    ] = numbers;
    for (const name of TIMES) this[name] = new Date(Math.round(Number(this[`${name}Ms`])));
  }

  get [fileType]() {
    return Number(this.mode) & constants.S_IFMT;
  }
}

class Dirent {
  #type;

  constructor(name, type, parentPath) {
    Object.assign(this, { name, parentPath, path: parentPath });
    this.#type = type;
  }

  get [fileType]() {
    return this.#type;
  }
}

for (const [name, type] of Object.entries({
  File: "REG",
  Directory: "DIR",
  SymbolicLink: "LNK",
  FIFO: "IFO",
  Socket: "SOCK",
  BlockDevice: "BLK",
  CharacterDevice: "CHR",
})) {
  const wanted = constants[`S_IF${type}`];
  Stats.prototype[`is${name}`] = Dirent.prototype[`is${name}`] = function () {
    return this[fileType] === wanted;
  };
}

function createStats(numbers, options) {
  if (!options?.bigint) return new Stats(numbers);
  const stats = new Stats(numbers.map(number => BigInt(Math.floor(number))));
  TIMES.forEach((name, index) => {
    stats[`${name}Ns`] = BigInt(Math.round(numbers.at(index - TIMES.length) * 1e6));
  });
  return stats;
}

// It lists its directory when it is opened.
class Dir {
  #entries;

  constructor(path, entries) {
    this.path = path;
    this.#entries = entries;
  }

  readSync() {
    return this.#entries.shift() ?? null;
  }
  closeSync() {
    this.#entries = [];
  }
  read(callback) {
    return deliver(this.readSync(), callback);
  }
  close(callback) {
    return deliver(this.closeSync(), callback);
  }

  async *[Symbol.asyncIterator]() {
    for (let entry; (entry = this.readSync()) !== null;) yield entry;
  }
}

const deliver = (value, callback) => (callback ? process.nextTick(callback, null, value) : Promise.resolve(value));

module.exports = { createStats, Dir, Dirent, Stats };
