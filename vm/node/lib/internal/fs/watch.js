// `fs.watch`, on inotify, and `fs.watchFile`, which asks for a file's status again and again.
const EventEmitter = require("events");
const { errno } = require("internal/constants");
const { abortError, checkSignal, checkType, checkUint32, invalidValue, systemError } = require("internal/errors");
const { find } = require("internal/encodings");
const { readBoolean, throwIfAborted, toOptions, toPath } = require("internal/fs/arguments");
const { hasFailed, natives, runNow, showPath } = require("internal/fs/calls");
const { UV_DIRENT_DIR } = require("internal/fs/constants");
const { childOf, present, resolve, toLatin1 } = require("internal/fs/names");
const { lstat, stat } = require("internal/fs/operations");
const { createStats } = require("internal/fs/stats");
const { list } = require("internal/fs/trees");

function watchError(outcome, path) {
  const error = Object.assign(systemError(outcome, "watch", showPath(path)), { filename: showPath(path) });
  if (outcome === -errno.ENOSPC) {
    error.message = `ENOSPC: System limit for number of file watchers reached, watch '${error.path}'`;
  }
  return error;
}

const ROOT = ""; // The path from the root to itself.

class FSWatcher extends EventEmitter {
  #handles = new Map(); // The loop's ids, by the path from the root in Latin-1. Empty once it is closed.
  #root;
  #encoding;
  #isRecursive;
  #keepsAlive;

  constructor(root, { encoding, persistent, recursive }) {
    super();
    this.#isRecursive = recursive && runNow(stat(root).tolerant()).isDirectory?.();
    this.#root = this.#isRecursive ? resolve(root) : root;
    this.#encoding = encoding;
    this.#keepsAlive = persistent;
    try {
      this.#add(ROOT);
    } catch (error) {
      this.#removeWithin(ROOT);
      throw error;
    }
  }

  close() {
    const self = binding.behindProxies(this);
    if (self.#handles.size === 0) return;
    self.#removeWithin(ROOT);
    process.nextTick(() => this.emit("close"));
  }

  ref() {
    binding.behindProxies(this).#setKeepsAlive(true);
    return this;
  }
  unref() {
    binding.behindProxies(this).#setKeepsAlive(false);
    return this;
  }

  #setKeepsAlive(keepsAlive) {
    this.#keepsAlive = keepsAlive;
    for (const id of this.#handles.values()) binding.setKeepsAlive(id, keepsAlive);
  }

  // inotify watches one directory, so a tree takes a watch for each. Adds the paths that it meets to `found`.
  #add(folder, found = undefined) {
    const path = folder === ROOT ? this.#root : childOf(this.#root, folder);
    const id = natives.watchEvents(path, (isRename, name) => this.#report(folder, isRename, name));
    const isOutOfReach = id === -errno.ENOENT || id === -errno.EACCES;
    if (isOutOfReach && folder !== ROOT) return;
    if (hasFailed(id)) throw watchError(id, path);
    binding.setKeepsAlive(id, this.#keepsAlive);
    this.#handles.set(toLatin1(folder), id);
    const listing = this.#isRecursive ? runNow(list(path).tolerant()) : [];
    for (let index = 0; index < listing.length; index += 2) {
      const child = childOf(folder, listing[index]);
      found?.push(child);
      if (listing[index + 1] === UV_DIRENT_DIR) this.#add(child, found);
    }
  }

  #removeWithin(folder) {
    const key = toLatin1(folder);
    for (const [other, id] of this.#handles) {
      if (folder !== ROOT && other !== key && !other.startsWith(`${key}/`)) continue;
      binding.cancel(id);
      this.#handles.delete(other);
    }
  }

  #isDirectory(path) {
    return runNow(lstat(childOf(this.#root, path)).tolerant()).isDirectory?.();
  }

  #report(folder, isRename, name) {
    const path = folder === ROOT ? name : childOf(folder, name);
    const changed = [path];
    if (this.#isRecursive && isRename) {
      // A directory tells of its own end under its own name. Its parent tells of that too.
      const isOwnName = `/${toLatin1(folder)}`.endsWith(`/${toLatin1(name)}`);
      if (isOwnName && !this.#isDirectory(folder)) return;
      if (this.#handles.has(toLatin1(path))) this.#removeWithin(path);
      try {
        // What was put into a new directory before it was watched is news too.
        if (this.#isDirectory(path)) this.#add(path, changed);
      } catch (error) {
        this.emit("error", error);
      }
    }
    for (const each of changed) {
      if (this.#handles.size > 0) this.emit("change", isRename ? "rename" : "change", present(each, this.#encoding));
    }
  }
}

function toWatchOptions(options) {
  return {
    encoding: options.encoding,
    persistent: readBoolean({ persistent: options.persistent ?? true }, "persistent"),
    recursive: readBoolean({ recursive: options.recursive ?? false }, "recursive"),
  };
}

// Calls the listener when the signal aborts, unless the watcher has closed by then.
function listenForAbort(signal, watcher, listener) {
  signal?.addEventListener("abort", listener, { once: true });
  watcher.once("close", () => signal?.removeEventListener("abort", listener));
}

exports.watch = (path, options, listener) => {
  if (typeof options === "function") listener = options;
  options = toOptions(options);
  const watcher = new FSWatcher(toPath(path, "filename"), toWatchOptions(options));
  if (listener) watcher.on("change", listener);
  if (options.signal?.aborted) process.nextTick(() => watcher.close());
  else if (options.signal) listenForAbort(options.signal, watcher, () => watcher.close());
  return watcher;
};

// The `watch` of promises. Changes that come while the loop's body runs wait for their turn.
exports.changesOf = async function* (path, options = {}) {
  path = toPath(path, "filename");
  const { encoding, signal } = checkType(options, "options", "object");
  const settings = toWatchOptions(options);
  if (encoding && encoding !== "buffer" && !find(encoding))
    throw invalidValue("encoding", encoding, "is invalid encoding");
  throwIfAborted(checkSignal(signal));

  const watcher = new FSWatcher(path, settings);
  const changes = [];
  let failure;
  let wake;
  const fail = error => {
    failure = error;
    wake?.();
  };
  watcher.on("change", (eventType, filename) => {
    changes.push({ __proto__: null, eventType, filename });
    wake?.();
  });
  watcher.on("error", fail);
  listenForAbort(signal, watcher, () => fail(abortError(signal)));
  try {
    for (;;) {
      if (failure) throw failure;
      if (changes.length > 0) yield changes.shift();
      else await new Promise(resolve => (wake = resolve));
    }
  } finally {
    watcher.close();
  }
};

const statWatchers = new Map(); // By the resolved path in Latin-1.

class StatWatcher extends EventEmitter {
  #id;
  #key;

  constructor(path, { bigint = false, interval = 5007, persistent = true }) {
    super();
    const report = (current, previous) => this.emit("change", createStats(current), createStats(previous));
    this.#id = natives.watchStatus(path, checkUint32(interval, "interval"), bigint, report);
    if (hasFailed(this.#id)) throw watchError(this.#id, path);
    binding.setKeepsAlive(this.#id, persistent);
    statWatchers.set((this.#key = toLatin1(path)), this);
  }

  stop() {
    if (statWatchers.get(this.#key) !== this) return;
    statWatchers.delete(this.#key);
    binding.cancel(this.#id);
    process.nextTick(() => this.emit("stop"));
  }

  ref() {
    binding.setKeepsAlive(this.#id, true);
    return this;
  }
  unref() {
    binding.setKeepsAlive(this.#id, false);
    return this;
  }
}

exports.watchFile = (path, options, listener) => {
  path = resolve(toPath(path));
  if (typeof options !== "object" || options === null) [options, listener] = [{}, listener ?? options];
  checkType(listener, "listener", "function");
  return (statWatchers.get(toLatin1(path)) ?? new StatWatcher(path, options)).on("change", listener);
};

exports.unwatchFile = (path, listener) => {
  const watcher = statWatchers.get(toLatin1(resolve(toPath(path))));
  if (typeof listener === "function") watcher?.removeListener("change", listener);
  else watcher?.removeAllListeners("change");
  if (watcher?.listenerCount("change") === 0) watcher.stop();
};
