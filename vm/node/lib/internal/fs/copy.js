// `fs.cp`. It never writes through a symbolic link in the target: it replaces the link. And it asks the file system,
// not only the paths, whether two files are one, or one lies within the other.
const { errno } = require("internal/constants");
const { checkType, coded, invalidReturn } = require("internal/errors");
const { toModeBits, toPath } = require("internal/fs/arguments");
const { awaiting, hasFailed, onPath, showPath } = require("internal/fs/calls");
const { R_OK } = require("internal/fs/constants");
const { childOf, dirname, isWithin, resolve } = require("internal/fs/names");
const { access, chmod, copyFile, lstat, stat, symlink, unlink, utimes } = require("internal/fs/operations");
const { list, makeWithParents, refusal } = require("internal/fs/trees");

// By Node's code, the summary and the system's code.
const REFUSALS = {
  ERR_FS_CP_DIR_TO_NON_DIR: ["Cannot overwrite non-directory with directory", "EISDIR"],
  ERR_FS_CP_EEXIST: ["Target already exists", "EEXIST"],
  ERR_FS_CP_EINVAL: ["Invalid src or dest", "EINVAL"],
  ERR_FS_CP_FIFO_PIPE: ["Cannot copy a FIFO pipe", "EINVAL"],
  ERR_FS_CP_NON_DIR_TO_DIR: ["Cannot overwrite directory with non-directory", "ENOTDIR"],
  ERR_FS_CP_SOCKET: ["Cannot copy a socket file", "EINVAL"],
  ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY: ["Cannot overwrite symlink in subdirectory of self", "EINVAL"],
  ERR_FS_EISDIR: ["Path is a directory", "EISDIR"],
};

const refuse = (code, path, reason) => refusal(code, ...REFUSALS[code], "cp", reason, path);
const sameFile = path => refuse("ERR_FS_CP_EINVAL", path, "src and dest cannot be the same");
const intoItself = (from, to) =>
  refuse("ERR_FS_CP_EINVAL", to, `cannot copy ${showPath(from)} to a subdirectory of self ${showPath(to)}`);

const SWITCHES = {
  dereference: false,
  errorOnExist: false,
  force: true,
  preserveTimestamps: false,
  recursive: false,
  verbatimSymlinks: false,
};

function toCopyOptions(options = {}) {
  const { filter, mode, ...settings } = { ...SWITCHES, ...checkType(options, "options", "object") };
  for (const name of Object.keys(SWITCHES)) checkType(settings[name], `options.${name}`, "boolean");
  if (settings.dereference && settings.verbatimSymlinks) {
    const message = 'Option "dereference" cannot be used in combination with option "verbatimSymlinks"';
    throw coded(TypeError, "ERR_INCOMPATIBLE_OPTION_PAIR", message);
  }
  if (filter !== undefined) checkType(filter, "options.filter", "function");
  return { ...settings, filter, mode: toModeBits(mode) };
}

const EXACTLY = { bigint: true };
const areOneFile = (left, right) => left.ino === right.ino && left.dev === right.dev;

// Undefined if nothing is there.
function* lookAt(path, statusOf) {
  const found = yield statusOf(path, EXACTLY).tolerant();
  if (found === -errno.ENOENT) return undefined;
  if (hasFailed(found)) throw statusOf(path).error(found);
  return found;
}

// Where a path really is, or else the nearest directory above it that exists.
function* nearestRealPath(path) {
  const real = yield onPath("realpath", path).giving().tolerant();
  if (!hasFailed(real)) return real;
  return showPath(path) === "." ? resolve(path) : yield* nearestRealPath(dirname(path));
}

function refusePromise(answer) {
  throw invalidReturn("boolean", "filter", answer);
}

class Copier {
  #options;
  #targetRoot; // Its status. To meet it in the source, through a link, would never end.

  constructor(options) {
    this.#options = options;
  }

  *copy(from, to, isRoot) {
    const { dereference, filter } = this.#options;
    if (filter && !(yield awaiting(filter(showPath(from), showPath(to)), refusePromise))) return;
    const statusOf = dereference ? stat : lstat;
    const source = yield statusOf(from, EXACTLY);
    // A path such as "new/../old" leads to something only once its directories have been made.
    const isCopied = this.#options.recursive || !source.isDirectory();
    if (isRoot && isCopied && showPath(to).includes("/../")) yield* makeWithParents(dirname(to), 0o777);
    const target = yield* lookAt(to, statusOf);
    if (target) checkPair(from, to, source, target);
    if (source.isDirectory()) return yield* this.#copyDirectory(from, to, source, target, isRoot);
    if (source.isSocket()) throw refuse("ERR_FS_CP_SOCKET", to, `cannot copy a socket file: ${showPath(to)}`);
    if (source.isFIFO()) throw refuse("ERR_FS_CP_FIFO_PIPE", to, `cannot copy a FIFO pipe: ${showPath(to)}`);

    const existing = dereference ? yield* lookAt(to, lstat) : target;
    if (existing && !this.#options.force) {
      if (this.#options.errorOnExist) throw refuse("ERR_FS_CP_EEXIST", to, `${showPath(to)} already exists`);
      return;
    }
    if (isRoot && !existing) yield* makeWithParents(dirname(to), 0o777);
    yield* source.isSymbolicLink() ? this.#copyLink(from, to, existing) : this.#copyFile(from, to, existing);
  }

  *#copyDirectory(from, to, source, target, isRoot) {
    if (isRoot) {
      const isInside = isWithin(resolve(to), resolve(from));
      if (isInside || isWithin(yield* nearestRealPath(to), yield* nearestRealPath(from))) throw intoItself(from, to);
    } else if (areOneFile(source, this.#targetRoot)) {
      throw intoItself(from, to);
    }
    if (!this.#options.recursive) {
      throw refuse("ERR_FS_EISDIR", from, `${showPath(from)} is a directory (not copied)`);
    }
    const listing = yield list(from);
    if (isRoot && !target) yield* makeWithParents(dirname(to), 0o777);
    if (!target) yield onPath("mkdir", to, Number(source.mode) | 0o700); // Its own mode might keep us out.
    if (isRoot) this.#targetRoot = yield stat(to, EXACTLY);
    for (let index = 0; index < listing.length; index += 2) {
      yield* this.copy(childOf(from, listing[index]), childOf(to, listing[index]), false);
    }
    if (!target) yield chmod(to, Number(source.mode));
  }

  *#copyFile(from, to, existing) {
    if (existing) {
      yield access(from, R_OK).named("copyfile"); // Nothing is removed for a source that cannot be read.
      yield unlink(to);
    }
    yield copyFile(from, to, this.#options.mode);
    if (!this.#options.preserveTimestamps) return;
    const { atime, mtime } = yield stat(from);
    yield utimes(to, atime, mtime);
  }

  // It replaces only another link. For anything else, `symlink` fails.
  *#copyLink(from, to, existing) {
    const text = yield onPath("readlink", from).giving();
    const aim = resolve(dirname(from), text);
    if (existing?.isSymbolicLink()) {
      if (showPath(aim) === showPath(resolve(to))) throw sameFile(to); // It would become a link to itself.
      const oldAim = resolve(dirname(to), yield onPath("readlink", to).giving());
      const leadsToDirectory = (yield stat(from).tolerant()).isDirectory?.();
      if (leadsToDirectory && isWithin(oldAim, aim)) throw intoItself(aim, oldAim);
      if (leadsToDirectory && isWithin(aim, oldAim)) {
        throw refuse(
          "ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY",
          to,
          `cannot overwrite ${showPath(oldAim)} with ${showPath(aim)}`,
        );
      }
      yield unlink(to);
    }
    const isKept = this.#options.verbatimSymlinks || showPath(text).startsWith("/");
    yield symlink(isKept ? text : aim, to);
  }
}

function checkPair(from, to, source, target) {
  if (areOneFile(source, target)) throw sameFile(to);
  if (source.isDirectory() === target.isDirectory()) return;
  const [code, targetKind, sourceKind] = source.isDirectory()
    ? ["ERR_FS_CP_DIR_TO_NON_DIR", "non-directory", "directory"]
    : ["ERR_FS_CP_NON_DIR_TO_DIR", "directory", "non-directory"];
  throw refuse(code, to, `cannot overwrite ${targetKind} ${showPath(to)} with ${sourceKind} ${showPath(from)}`);
}

exports.cp = function* (from, to, options = undefined) {
  const copier = new Copier(toCopyOptions(options));
  const steps = copier.copy(toPath(from, "src"), toPath(to, "dest"), true);
  yield awaiting(); // The filter is first called after this, so that its error is no error of the arguments.
  yield* steps;
};
