// `fs.opendir` and Dir, which reads a directory a batch of entries at a time.
const { checkType, checkUint32, coded, invalidThis, missingArguments } = require("internal/errors");
const { readBoolean, toOptions, toPath } = require("internal/fs/arguments");
const { Call, onPath, prepare, runNow } = require("internal/fs/calls");
const { O_DIRECTORY, O_RDONLY, UV_DIRENT_DIR } = require("internal/fs/constants");
const { closeWhenCollected, forget } = require("internal/fs/leaks");
const { childOf, present } = require("internal/fs/names");
const { close } = require("internal/fs/operations");
const { Dirent } = require("internal/fs/stats");

const openDirectory = path =>
  onPath("open", path, O_RDONLY | O_DIRECTORY, 0)
    .named("opendir")
    .giving();

class Dir {
  #root;
  #options;
  #fd; // Of the directory that is being read, or undefined between two.
  #folder;
  #listing = [];
  #position = 0;
  #foldersAhead = [];
  #isClosed = false;
  #queue = []; // The asynchronous calls, which take turns. The first is running.

  constructor(fd, path, options) {
    if (fd === undefined) throw missingArguments("handle");
    this.#root = path;
    this.#options = options;
    this.#enter(fd, path);
  }

  get path() {
    if (!(#root in Object(this))) throw invalidThis("Dir");
    return this.#show(this.#root);
  }

  read(callback) {
    return this.#runInTurn(this.#read(), callback);
  }
  readSync() {
    return this.#runNow(this.#read());
  }
  close(callback) {
    return this.#runInTurn(this.#close(), callback);
  }
  closeSync() {
    return this.#runNow(this.#close());
  }

  async *entries() {
    try {
      for (let entry; (entry = await this.read()) !== null;) yield entry;
    } finally {
      await this.close();
    }
  }

  #show(path) {
    return present(path, typeof this.#root === "string" ? "utf8" : "buffer");
  }

  #enter(fd, folder) {
    this.#fd = fd;
    this.#folder = folder;
    closeWhenCollected(this, fd, "Closing directory handle on garbage collection");
  }

  *#leave() {
    const fd = this.#fd;
    this.#fd = undefined;
    forget(this);
    if (fd !== undefined) yield close(fd).named("closedir");
  }

  #checkOpen() {
    if (this.#isClosed) throw coded(Error, "ERR_DIR_CLOSED", "Directory handle was closed");
  }

  *#read() {
    this.#checkOpen();
    const { bufferSize, encoding, recursive } = this.#options;
    while (this.#position === this.#listing.length) {
      if (this.#fd === undefined) {
        const folder = this.#foldersAhead.shift();
        if (folder === undefined) return null;
        this.#enter(yield openDirectory(folder), folder);
      }
      this.#listing = yield new Call("readdir", [this.#fd, bufferSize]).giving();
      this.#position = 0;
      if (this.#listing.length === 0) yield* this.#leave();
    }
    const name = this.#listing[this.#position++];
    const type = this.#listing[this.#position++];
    if (recursive && type === UV_DIRENT_DIR) this.#foldersAhead.push(childOf(this.#folder, name));
    return new Dirent(present(name, encoding), type, this.#show(this.#folder));
  }

  *#close() {
    this.#checkOpen();
    this.#isClosed = true;
    yield* this.#leave();
  }

  #runNow(steps) {
    this.#checkOpen();
    if (this.#queue.length === 0) return runNow(steps);
    const message = "Cannot do synchronous work on directory handle with concurrent asynchronous operations";
    throw coded(Error, "ERR_DIR_CONCURRENT_OPERATION", message);
  }

  #runInTurn(steps, callback) {
    if (callback === undefined) return new Promise((resolve, reject) => this.#enqueue(steps, resolve, reject));
    checkType(callback, "callback", "function");
    return this.#enqueue(steps, result => callback(null, result), callback);
  }

  #enqueue(steps, succeed, fail) {
    const finishing = report => outcome => {
      this.#queue.shift();
      this.#queue[0]?.();
      report(outcome);
    };
    const start = () => {
      try {
        prepare(steps)(finishing(succeed), finishing(fail));
      } catch (error) {
        process.nextTick(finishing(fail), error);
      }
    };
    if (this.#queue.push(start) === 1) start();
  }
}
Object.defineProperty(Dir.prototype, Symbol.asyncIterator, Object.getOwnPropertyDescriptor(Dir.prototype, "entries"));

function opendir(path, options = undefined) {
  path = toPath(path);
  const { bufferSize = 32, encoding } = (options = toOptions(options));
  checkUint32(bufferSize, "options.bufferSize", 1);
  const recursive = readBoolean(options, "recursive");
  return openDirectory(path).giving(fd => new Dir(fd, path, { bufferSize, encoding, recursive }));
}

module.exports = { Dir, opendir };
