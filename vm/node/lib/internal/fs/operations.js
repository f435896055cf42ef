// The operations of `fs` on paths and descriptors. calls.js tells what an operation is. A parameter has a default if a
// callback may stand in its place.
const { checkInteger, coded } = require("internal/errors");
const {
  toDescriptor,
  toFlags,
  toMode,
  toModeBits,
  toOptions,
  toOwners,
  toPath,
  toSeconds,
} = require("internal/fs/arguments");
const { Call, hasFailed, onPath, showPath } = require("internal/fs/calls");
const { concatenate, dirname, present, resolve } = require("internal/fs/names");
const { createStats, StatFs } = require("internal/fs/stats");

const onDescriptor = (syscall, ...values) => new Call(syscall, values);
const onTwoPaths = (syscall, from, to, ...rest) => new Call(syscall, [from, to, ...rest], from, to);

function givingName(syscall, { encoding }, path) {
  return onPath(syscall, path).giving(name => present(name, encoding));
}

function open(path, flags = undefined, mode = undefined) {
  return onPath("open", toPath(path), toFlags(flags), toMode(mode ?? 0o666)).giving();
}

const close = fd => onDescriptor("close", toDescriptor(fd));

// `use` is given the descriptor, and gives a generator. If that fails, its error counts, and not that of closing.
function* withOpenFile(opening, use) {
  const fd = yield opening;
  let result;
  try {
    result = yield* use(fd);
  } catch (error) {
    yield close(fd).tolerant();
    throw error;
  }
  yield close(fd);
  return result;
}

const toLength = length => Math.max(checkInteger(length, "len", Number.MIN_SAFE_INTEGER), 0);

function* truncate(path, length = 0) {
  length = toLength(length);
  yield* withOpenFile(open(path, "r+"), function* (fd) {
    yield onDescriptor("ftruncate", fd, length);
  });
}

let hasWarnedOfPrefix = false;

function mkdtemp(prefix, options = undefined) {
  options = toOptions(options);
  prefix = toPath(prefix, "prefix");
  if (!hasWarnedOfPrefix && showPath(prefix).endsWith("X")) {
    hasWarnedOfPrefix = true;
    process.emitWarning(
      "mkdtemp() templates ending with X are not portable. For details see: https://nodejs.org/api/fs.html",
    );
  }
  return givingName("mkdtemp", options, concatenate(prefix, "XXXXXX"));
}

function symlink(target, path, type = undefined) {
  const call = onTwoPaths("symlink", toPath(target, "target"), toPath(path));
  if (typeof type === "string" && !["dir", "file", "junction"].includes(type)) {
    const message = `Symlink type must be one of "dir", "file", or "junction". Received "${type}"`;
    throw coded(Error, "ERR_FS_INVALID_SYMLINK_TYPE", message);
  }
  return call;
}

// A link in /proc leads to a pipe or a socket by a name that is not there. So when the system cannot follow a path to
// its end, this follows it again, to give that name or to say where it broke off.
function* followLinks(path) {
  const whole = yield onPath("realpath", path).giving().tolerant();
  if (!hasFailed(whole)) return whole;
  if (dirname(path).length < path.length) yield* followLinks(dirname(path));
  if (!(yield lstat(path)).isSymbolicLink()) throw onPath("realpath", path).error(whole);
  yield stat(path);
  const target = resolve(yield* followLinks(dirname(path)), yield onPath("readlink", path).giving());
  return hasFailed(yield lstat(target).tolerant()) ? target : yield* followLinks(target);
}

// Unlike the system's, it first takes each ".." for the end of the name before it.
function* realpath(path, options = undefined) {
  const { encoding } = toOptions(options);
  const isPath = typeof path === "string" || ArrayBuffer.isView(path) || path?.href;
  return present(yield* followLinks(resolve(toPath(isPath ? path : `${path}`))), encoding);
}

const stat = (path, options = undefined) => onPath("stat", toPath(path), options?.bigint).giving(createStats);
const lstat = (path, options = undefined) => onPath("lstat", toPath(path), options?.bigint).giving(createStats);

module.exports = {
  close,
  lstat,
  mkdtemp,
  open,
  realpath,
  stat,
  symlink,
  truncate,
  withOpenFile,

  access: (path, mode = undefined) => onPath("access", toPath(path), toModeBits(mode)),
  chmod: (path, mode) => onPath("chmod", toPath(path), toMode(mode)),
  chown: (path, uid, gid) => onPath("chown", toPath(path), ...toOwners(uid, gid)),
  copyFile: (from, to, mode = undefined) =>
    onTwoPaths("copyfile", toPath(from, "src"), toPath(to, "dest"), toModeBits(mode)),
  lchown: (path, uid, gid) => onPath("lchown", toPath(path), ...toOwners(uid, gid)),
  link: (from, to) => onTwoPaths("link", toPath(from, "existingPath"), toPath(to, "newPath")),
  lutimes: (path, accessed, modified) => onPath("lutime", toPath(path), toSeconds(accessed), toSeconds(modified)),
  nativeRealpath: (path, options = undefined) => givingName("realpath", toOptions(options), toPath(path)),
  readlink: (path, options = undefined) => givingName("readlink", toOptions(options), toPath(path)),
  rename: (from, to) => onTwoPaths("rename", toPath(from, "oldPath"), toPath(to, "newPath")),
  statfs: (path, options = undefined) =>
    onPath("statfs", toPath(path), options?.bigint).giving(numbers => new StatFs(numbers)),
  unlink: path => onPath("unlink", toPath(path)),
  utimes: (path, accessed, modified) => onPath("utime", toPath(path), toSeconds(accessed), toSeconds(modified)),

  fchmod: (fd, mode) => onDescriptor("fchmod", toDescriptor(fd), toMode(mode)),
  fchown: (fd, uid, gid) => onDescriptor("fchown", toDescriptor(fd), ...toOwners(uid, gid)),
  fdatasync: fd => onDescriptor("fdatasync", toDescriptor(fd)),
  fstat: (fd, options = undefined) => onDescriptor("fstat", toDescriptor(fd), options?.bigint).giving(createStats),
  fsync: fd => onDescriptor("fsync", toDescriptor(fd)),
  ftruncate: (fd, length = 0) => onDescriptor("ftruncate", toDescriptor(fd), toLength(length)),
  futimes: (fd, accessed, modified) =>
    onDescriptor("futime", toDescriptor(fd), toSeconds(accessed, "atime"), toSeconds(modified, "mtime")),
};
