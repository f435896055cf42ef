// The operations of `fs` that make, list and remove directories, and may go through a whole tree.
const { errno } = require("internal/constants");
const { checkInt32, checkType, checkUint32, coded } = require("internal/errors");
const { readBoolean, toMode, toOptions, toPath } = require("internal/fs/arguments");
const { hasFailed, onPath, pause, showPath } = require("internal/fs/calls");
const { UV_DIRENT_DIR, UV_DIRENT_LINK } = require("internal/fs/constants");
const { childOf, concatenate, dirname, present } = require("internal/fs/names");
const { lstat, stat } = require("internal/fs/operations");
const { Dirent } = require("internal/fs/stats");

// An error for what the system would allow, but Node does not.
function refusal(code, summary, systemCode, syscall, reason, path) {
  const info = { code: systemCode, message: reason, path: showPath(path), syscall, errno: errno[systemCode] };
  const message = `${summary}: ${syscall} returned ${systemCode} (${reason}) ${info.path}`;
  const error = coded(Error, code, message, { info, errno: info.errno, syscall, path: info.path });
  return Object.defineProperty(error, "name", { value: "SystemError", writable: true, configurable: true });
}

// Gives the first directory that it made, if any. An error names the whole path.
function* makeWithParents(path, mode, whole = path) {
  let first;
  let outcome = yield onPath("mkdir", path, mode).tolerant();
  if (outcome === -errno.ENOENT && dirname(path).length < path.length) {
    first = yield* makeWithParents(dirname(path), mode, whole);
    outcome = yield onPath("mkdir", path, mode).tolerant();
  }
  if (!hasFailed(outcome)) return first ?? path;
  const found = yield stat(path).tolerant();
  if (!hasFailed(found) && found.isDirectory()) return first;
  throw onPath("mkdir", whole).error(outcome === -errno.EEXIST && hasFailed(found) ? found : outcome);
}

// The options may be just a mode.
function* mkdir(path, options = undefined) {
  path = toPath(path);
  if (typeof options === "number" || typeof options === "string") options = { mode: options };
  const mode = toMode(options?.mode ?? 0o777);
  if (!readBoolean(options ?? {}, "recursive")) return yield onPath("mkdir", path, mode);
  return showPath(yield* makeWithParents(path, mode));
}

// Each name is followed by its type.
const list = path => onPath("scandir", path).giving();

function* readdir(root, options = undefined) {
  const { encoding, recursive, withFileTypes } = toOptions(options);
  const isRecursive = readBoolean({ recursive: recursive ?? false }, "recursive");
  const rootPath = toPath(root);
  const found = [];
  const folders = [undefined]; // Their paths from the root.
  for (const folder of folders) {
    const path = folder ? childOf(rootPath, folder) : rootPath;
    const parentPath = present(path, typeof rootPath === "string" ? "utf8" : "buffer");
    const listing = yield list(path);
    for (let index = 0; index < listing.length; index += 2) {
      const name = listing[index];
      const type = listing[index + 1];
      const fromRoot = folder ? childOf(folder, name) : name;
      found.push(withFileTypes ? new Dirent(present(name, encoding), type, parentPath) : present(fromRoot, encoding));
      if (!isRecursive) continue;
      // A list of names goes through links to directories, and a list of Dirents does not.
      const target = type === UV_DIRENT_LINK && !withFileTypes && (yield stat(childOf(path, name)).tolerant());
      if (type === UV_DIRENT_DIR || target.isDirectory?.()) folders.push(fromRoot);
    }
  }
  return found;
}

// What has gone meanwhile is no failure.
function* removeEntry(syscall, path) {
  const call = onPath(syscall, path).tolerant();
  const outcome = yield call;
  if (hasFailed(outcome) && outcome !== -errno.ENOENT) throw call.error(outcome);
}

// It goes into a directory only when `rmdir` has said that it is not empty. That call never follows a link, not even
// as "link/", and it refuses ".". So nothing is emptied that could not be removed.
function* removeTree(path) {
  const attempt = onPath("rmdir", path).tolerant();
  const outcome = yield attempt;
  if (!hasFailed(outcome) || outcome === -errno.ENOENT) return;
  if (outcome !== -errno.ENOTEMPTY && outcome !== -errno.EEXIST) throw attempt.error(outcome);
  const listing = yield list(path).tolerant();
  if (listing === -errno.ENOENT) return;
  if (hasFailed(listing)) throw list(path).error(listing);
  const prefix = concatenate(path, "/");
  for (let index = 0; index < listing.length; index += 2) {
    const child = concatenate(prefix, listing[index]);
    yield* listing[index + 1] === UV_DIRENT_DIR ? removeTree(child) : removeEntry("unlink", child);
  }
  yield* removeEntry("rmdir", path);
}

const PASSING_FAILURES = ["EBUSY", "EMFILE", "ENFILE", "ENOTEMPTY", "EPERM"];

function toRemovalOptions(options = {}) {
  const { maxRetries = 0, retryDelay = 100 } = checkType(options, "options", "object");
  return {
    recursive: readBoolean(options, "recursive"),
    retryDelay: checkInt32(retryDelay, "options.retryDelay", 0),
    maxRetries: checkUint32(maxRetries, "options.maxRetries"),
  };
}

function* removeWithRetries(path, { maxRetries, retryDelay }) {
  for (let attempt = 1; ; attempt++) {
    try {
      return yield* removeTree(path);
    } catch (error) {
      if (attempt > maxRetries || !PASSING_FAILURES.includes(error.code)) throw error;
    }
    yield pause(attempt * retryDelay);
  }
}

function* rm(path, options = undefined) {
  path = toPath(path);
  const settings = toRemovalOptions(options);
  const isForced = readBoolean(options ?? {}, "force");
  const found = yield lstat(path).tolerant();
  if (isForced && found === -errno.ENOENT) return;
  if (hasFailed(found)) throw lstat(path).error(found);
  if (!found.isDirectory()) yield* removeEntry("unlink", path);
  else if (settings.recursive) yield* removeWithRetries(path, settings);
  else throw refusal("ERR_FS_EISDIR", "Path is a directory", "EISDIR", "rm", "is a directory", path);
}

function* rmdir(path, options = undefined) {
  path = toPath(path);
  const settings = toRemovalOptions(options);
  if (settings.recursive && (yield lstat(path)).isDirectory()) yield* removeWithRetries(path, settings);
  else yield onPath("rmdir", path);
}

module.exports = { list, makeWithParents, mkdir, readdir, refusal, rm, rmdir };
