// The synchronous functions of `fs`, without their suffix. The other two forms are made from them.
const { errno, fs: constants, poll } = require("internal/constants");
const { decode, toBytes } = require("internal/encodings");
const { checked, checkInteger, coded, invalidType, systemError } = require("internal/errors");
const { toDescriptor, toFlags, toMode, toOptions, toPath, toSeconds } = require("internal/fs/arguments");
const { createStats, Dir, Dirent } = require("internal/fs/entries");
const { dirname, join, resolve } = require("path");

const CHUNK_SIZE = 65536;

const toBuffer = bytes => require("buffer").Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
const refusal = (code, message, fields) => coded(Error, code, message, { name: "SystemError", ...fields });
const toPosition = position =>
  checkInteger(typeof position === "bigint" ? Number(position) : (position ?? -1), "position", -1);

function encodeName(name, options) {
  const { encoding } = toOptions(options);
  return encoding === "buffer" ? toBuffer(toBytes(name)) : encoding ? decode(toBytes(name), encoding) : name;
}

// Each makes a function that gives the system call of that name its subject, and then what `convert` makes of the rest.
const onPath =
  (name, convert = () => []) =>
  (path, ...rest) =>
    void checked(binding[name]((path = toPath(path)), ...convert(...rest)), name, path);
const onDescriptor =
  (name, convert = () => []) =>
  (fd, ...rest) =>
    void checked(binding[name](toDescriptor(fd), ...convert(...rest)), name);
const onTwoPaths = name => (from, to) =>
  void checked(binding[name]((from = toPath(from)), (to = toPath(to))), name, from, to);
const nameFrom = name => (path, options) =>
  encodeName(checked(binding[name]((path = toPath(path))), name, path), options);

const owners = (uid, gid) => [checkInteger(uid, "uid", -1), checkInteger(gid, "gid", -1)];
const times = (accessed, modified) => [toSeconds(accessed), toSeconds(modified)];

const statter = name => (path, options) => {
  const numbers = binding[name]((path = toPath(path)));
  if (options?.throwIfNoEntry === false && (numbers === -errno.ENOENT || numbers === -errno.ENOTDIR)) return undefined;
  return createStats(checked(numbers, name, path), options);
};
const stat = statter("stat"),
  lstat = statter("lstat");
const fstat = (fd, options) => createStats(checked(binding.fstat(toDescriptor(fd)), "fstat"), options);
const close = onDescriptor("close"),
  unlink = onPath("unlink"),
  removeEmpty = onPath("rmdir");

function open(path, flags, mode) {
  return checked(binding.open((path = toPath(path)), toFlags(flags), toMode(mode ?? 0o666)), "open", path);
}

// The file is a path, a descriptor or a FileHandle.
function withFile(file, flags, mode, action) {
  if (typeof (file?.fd ?? file) === "number") return action(toDescriptor(file.fd ?? file));
  const fd = open(file, flags, mode);
  try {
    return action(fd);
  } finally {
    close(fd);
  }
}

// A descriptor that another process has made non-blocking is waited for.
function transfer(name, fd, bytes, position) {
  for (;;) {
    const count = binding[name](toDescriptor(fd), bytes, toPosition(position));
    if (count !== -errno.EAGAIN) return checked(count, name);
    binding.poll([fd, name === "read" ? poll.READABLE : poll.WRITABLE], -1);
  }
}

function transferPart(name, fd, buffer, offset, length, position) {
  if (!ArrayBuffer.isView(buffer))
    throw invalidType("buffer", "an instance of Buffer, TypedArray, or DataView", buffer);
  if (typeof offset === "object" && offset !== null) ({ offset, length, position } = offset);
  const rest = toBytes(buffer).subarray(checkInteger(offset ?? 0, "offset", 0, buffer.byteLength));
  return transfer(name, fd, rest.subarray(0, checkInteger(length ?? rest.length, "length", 0, rest.length)), position);
}

function writeAll(fd, bytes, position) {
  for (let done = 0; done < bytes.length;)
    done += transfer("write", fd, bytes.subarray(done), toPosition(position) < 0 ? null : position + done);
  return bytes.length;
}

function readv(fd, buffers, position) {
  let done = 0;
  for (const buffer of buffers) {
    const count = transfer("read", fd, toBytes(buffer), toPosition(position) < 0 ? null : position + done);
    done += count;
    if (count < buffer.byteLength) break;
  }
  return done;
}

// The size is only a hint: many files do not know theirs.
function readAll(fd) {
  let bytes = new Uint8Array((fstat(fd).size || CHUNK_SIZE) + 1),
    length = 0;
  for (let count; (count = transfer("read", fd, bytes.subarray(length))) > 0;) {
    length += count;
    if (length === bytes.length) bytes = new Uint8Array(bytes.buffer.transfer(2 * length));
  }
  return bytes.subarray(0, length);
}

function readFile(file, options) {
  const { encoding, flag } = toOptions(options);
  const bytes = withFile(file, flag, undefined, readAll);
  return encoding && encoding !== "buffer"
    ? decode(bytes, encoding)
    : toBuffer(new Uint8Array(bytes.buffer.transfer(bytes.length)));
}

const fileWriter = defaultFlag => (file, data, options) => {
  const { encoding, flag, mode } = toOptions(options);
  const bytes = toBytes(data, encoding);
  withFile(file, flag ?? defaultFlag, mode, fd => writeAll(fd, bytes));
};

function listDirectory(path) {
  const pairs = checked(binding.readdir(path), "scandir", path);
  return pairs.sort(([left], [right]) => (left < right ? -1 : 1)).map(([name, type]) => new Dirent(name, type, path));
}

function readdir(path, options) {
  const { recursive, withFileTypes } = toOptions(options);
  const root = toPath(path),
    found = [],
    folders = [""];
  for (const folder of folders) {
    for (const entry of listDirectory(folder ? join(root, folder) : root)) {
      const name = folder ? join(folder, entry.name) : entry.name;
      if (recursive && entry.isDirectory()) folders.push(name);
      found.push(withFileTypes ? entry : encodeName(name, options));
    }
  }
  return found;
}

// Gives the first directory that it made.
function makeWithParents(path, mode) {
  let result = binding.mkdir(path, mode),
    first;
  if (result === -errno.ENOENT && dirname(path) !== path) {
    first = makeWithParents(dirname(path), mode);
    result = binding.mkdir(path, mode);
  }
  if (result === -errno.EEXIST && stat(path).isDirectory()) return first;
  checked(result, "mkdir", path);
  return first ?? path;
}

function mkdir(path, options) {
  const { recursive, mode = 0o777 } = typeof options === "object" ? (options ?? {}) : { mode: options };
  if (recursive) return makeWithParents(toPath(path), toMode(mode));
  return void checked(binding.mkdir((path = toPath(path)), toMode(mode)), "mkdir", path);
}

function rm(path, { force = false, recursive = false } = {}) {
  const stats = lstat((path = toPath(path)), { throwIfNoEntry: !force });
  if (!stats?.isDirectory()) return stats && unlink(path);
  if (!recursive)
    throw refusal("ERR_FS_EISDIR", `Path is a directory: rm returned EISDIR (is a directory) ${path}`, { path });
  for (const name of readdir(path)) rm(`${path}/${name}`, { force, recursive });
  return removeEmpty(path);
}

function copyFile(from, to, mode = 0) {
  withFile(toPath(from, "src"), "r", undefined, source => {
    const stats = fstat(source),
      existing = stat(to, { throwIfNoEntry: false }),
      isExclusive = mode & constants.COPYFILE_EXCL;
    if (stats.isDirectory()) throw systemError(-errno.EISDIR, "copyfile", from, to);
    if (!isExclusive && existing?.ino === stats.ino && existing.dev === stats.dev) return;
    withFile(toPath(to, "dest"), isExclusive ? "wx" : "w", stats.mode, target => {
      const chunk = new Uint8Array(CHUNK_SIZE);
      for (let count; (count = transfer("read", source, chunk)) > 0;) writeAll(target, chunk.subarray(0, count));
      exports.fchmod(target, stats.mode);
    });
  });
}

// It yields what the filter answers, and is given that back, so that a caller can wait for a promise.
function* copySteps(from, to, options = {}) {
  [from, to] = [toPath(from, "src"), toPath(to, "dest")];
  if (options.filter && !(yield options.filter(from, to))) return;
  if (`${resolve(to)}/`.startsWith(`${resolve(from)}/`))
    throw refusal("ERR_FS_CP_EINVAL", `Cannot copy ${from} to itself or into itself, ${to}`);
  const stats = (options.dereference ? stat : lstat)(from);
  if (stats.isDirectory()) {
    if (!options.recursive)
      throw refusal("ERR_FS_EISDIR", `Cannot copy the directory ${from} unless 'recursive' is set`);
    makeWithParents(to, stats.mode | constants.S_IRWXU);
    for (const name of readdir(from)) yield* copySteps(join(from, name), join(to, name), options);
  } else if (options.force !== false || !exports.exists(to)) {
    makeWithParents(dirname(to), 0o777);
    copyEntry(from, to, stats, options);
  } else if (options.errorOnExist) {
    throw refusal("ERR_FS_CP_EEXIST", `${to} already exists`);
  }
}

function cp(from, to, options) {
  const steps = copySteps(from, to, options);
  for (let step = steps.next(); !step.done; step = steps.next(step.value)) {
    if (step.value instanceof Promise)
      throw coded(TypeError, "ERR_INVALID_RETURN_VALUE", "The filter must not give a promise");
  }
}

cp.awaiting = async (from, to, options) => {
  const steps = copySteps(from, to, options);
  for (let step = steps.next(); !step.done;) step = steps.next(await step.value);
};

function copyEntry(from, to, stats, { preserveTimestamps, verbatimSymlinks }) {
  if (stats.isSymbolicLink()) {
    const target = exports.readlink(from);
    rm(to, { force: true });
    exports.symlink(verbatimSymlinks ? target : resolve(dirname(from), target), to);
  } else {
    copyFile(from, to);
    if (preserveTimestamps) exports.utimes(to, stats.atime, stats.mtime);
  }
}

Object.assign(exports, {
  close,
  copyFile,
  cp,
  fstat,
  lstat,
  mkdir,
  open,
  readdir,
  readFile,
  readv,
  rm,
  stat,
  unlink,
  access: onPath("access", mode => [mode ?? constants.F_OK]),
  appendFile: fileWriter("a"),
  chmod: onPath("chmod", mode => [toMode(mode)]),
  chown: onPath("chown", owners),
  fchmod: onDescriptor("fchmod", mode => [toMode(mode)]),
  fchown: onDescriptor("fchown", owners),
  fdatasync: onDescriptor("fsync"),
  fsync: onDescriptor("fsync"),
  ftruncate: onDescriptor("ftruncate", length => [checkInteger(length ?? 0, "len")]),
  futimes: onDescriptor("futime", times),
  lchown: onPath("lchown", owners),
  link: onTwoPaths("link"),
  lutimes: onPath("lutime", times),
  mkdtemp: (prefix, options) => nameFrom("mkdtemp")(`${toPath(prefix, "prefix")}XXXXXX`, options),
  opendir: (path, options) => new Dir(toPath(path), readdir(path, { ...options, withFileTypes: true })),
  read: (fd, buffer, offset, length, position) => transferPart("read", fd, buffer, offset, length, position),
  readlink: nameFrom("readlink"),
  realpath: nameFrom("realpath"),
  rename: onTwoPaths("rename"),
  rmdir: (path, options) => (options?.recursive && lstat(path).isDirectory() ? rm(path, options) : removeEmpty(path)),
  symlink: onTwoPaths("symlink"),
  truncate: (path, length) => withFile(path, "r+", undefined, fd => exports.ftruncate(fd, length)),
  utimes: onPath("utime", times),
  writeFile: fileWriter("w"),
  writev: (fd, buffers, position) => writeAll(fd, require("buffer").Buffer.concat(buffers), position),

  write(fd, data, ...rest) {
    return typeof data === "string"
      ? writeAll(fd, toBytes(data, rest[1]), typeof rest[0] === "number" ? rest[0] : null)
      : transferPart("write", fd, data, ...rest);
  },
  exists(path) {
    try {
      return binding.access(toPath(path), constants.F_OK) === 0;
    } catch {
      return false;
    }
  },
});
