// `fs.watch` on inotify, and `fs.watchFile` by polling.
const { Buffer } = require("buffer");
const EventEmitter = require("events");
const { poll } = require("internal/constants");
const { checked } = require("internal/errors");
const { toOptions, toPath } = require("internal/fs/arguments");
const operations = require("internal/fs/operations");
const { basename, join, resolve } = require("path");

// From <sys/inotify.h>.
const CHANGED = 0x2 | 0x4,
  RENAMED = 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800,
  IS_DIRECTORY = 0x40000000,
  HEADER_SIZE = 16;
const DEFAULT_INTERVAL = 5007;

class FSWatcher extends EventEmitter {
  #fd = checked(binding.inotifyOpen(), "watch");
  #folders = new Map(); // By inotify's number for each, its path from the root.
  #root;
  #isRecursive;
  #keepsAlive;
  #watch = 0;

  constructor(root, { persistent = true, recursive = false, signal }) {
    super();
    [this.#root, this.#isRecursive, this.#keepsAlive] = [root, recursive, persistent];
    const outcome = this.#add("");
    if (outcome < 0) binding.close(this.#fd);
    checked(outcome, "watch", root);
    signal?.addEventListener("abort", () => this.close());
    this.#wait();
  }

  close() {
    if (this.#fd === null) return;
    binding.cancel(this.#watch);
    binding.close(this.#fd);
    this.#fd = null;
    process.nextTick(() => this.emit("close"));
  }

  ref() {
    binding.setKeepsAlive(this.#watch, (this.#keepsAlive = true));
    return this;
  }
  unref() {
    binding.setKeepsAlive(this.#watch, (this.#keepsAlive = false));
    return this;
  }

  #add(folder) {
    const path = join(this.#root, folder),
      number = binding.inotifyAdd(this.#fd, path, CHANGED | RENAMED);
    if (number < 0) return number;
    this.#folders.set(number, folder);
    if (this.#isRecursive) subfoldersOf(path).forEach(name => this.#add(join(folder, name)));
    return number;
  }

  #wait() {
    this.#watch = binding.watch(this.#fd, poll.READABLE, () => this.#report());
    binding.setKeepsAlive(this.#watch, this.#keepsAlive);
  }

  #report() {
    const events = Buffer.allocUnsafe(65536),
      size = binding.read(this.#fd, events, -1);
    this.#wait();
    for (let start = 0, end; start < size && this.#fd !== null; start = end) {
      end = start + HEADER_SIZE + events.readUInt32LE(start + 12);
      const folder = this.#folders.get(events.readInt32LE(start)),
        mask = events.readUInt32LE(start + 4);
      const name = events.toString("utf8", start + HEADER_SIZE, end).replace(/\0+$/, "");
      if (!(mask & (CHANGED | RENAMED)) || (folder && !name)) continue;
      const path = name ? join(folder, name) : basename(this.#root);
      if (this.#isRecursive && mask & IS_DIRECTORY) this.#add(path);
      this.emit("change", mask & RENAMED ? "rename" : "change", path);
    }
  }
}

function subfoldersOf(path) {
  try {
    const entries = operations.readdir(path, { withFileTypes: true });
    return entries.filter(entry => entry.isDirectory()).map(entry => entry.name);
  } catch {
    return []; // It is a file, or has gone.
  }
}

exports.watch = (path, options, listener) => {
  if (typeof options === "function") [options, listener] = [undefined, options];
  const watcher = new FSWatcher(toPath(path, "filename"), toOptions(options));
  return listener ? watcher.on("change", listener) : watcher;
};

const pollers = new Map();

// All zeros for a file that is not there.
function statusOf(path) {
  if (operations.exists(path)) return operations.stat(path, { throwIfNoEntry: false }) ?? statusOf(path);
  const blank = operations.stat("/");
  for (const key of Object.keys(blank)) blank[key] = blank[key] instanceof Date ? new Date(0) : 0;
  return blank;
}

function createPoller(path, { interval = DEFAULT_INTERVAL, persistent = true }) {
  let known = statusOf(path);
  const timer = setInterval(() => {
    const previous = known;
    known = statusOf(path);
    if (["ino", "size", "mtimeMs", "ctimeMs"].some(key => known[key] !== previous[key]))
      poller.emit("change", known, previous);
  }, interval);
  const poller = Object.assign(new EventEmitter(), {
    ref: () => timer.ref() && poller,
    unref: () => timer.unref() && poller,
    stop: () => clearInterval(timer),
  });
  if (known.nlink === 0) setImmediate(() => poller.emit("change", known, known));
  return persistent ? poller : poller.unref();
}

exports.watchFile = (path, options, listener) => {
  if (typeof options === "function") [options, listener] = [undefined, options];
  path = resolve(toPath(path, "filename"));
  if (!pollers.has(path)) pollers.set(path, createPoller(path, options ?? {}));
  return pollers.get(path).on("change", listener);
};

exports.unwatchFile = (path, listener) => {
  path = resolve(toPath(path, "filename"));
  const poller = pollers.get(path);
  if (!poller || (listener && poller.off("change", listener).listenerCount("change") > 0)) return;
  poller.stop();
  pollers.delete(path);
};
