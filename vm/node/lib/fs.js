// The operations of `fs` as synchronous functions, and as functions with a callback.
const { errno } = require("internal/constants");
const { checkType } = require("internal/errors");
const { toPath, toSeconds } = require("internal/fs/arguments");
const { hasFailed, natives, prepare, runNow } = require("internal/fs/calls");
const constants = require("internal/fs/constants");
const operations = require("internal/fs/operations");
const { Dirent, Stats } = require("internal/fs/stats");
const transfers = require("internal/fs/transfers");
const trees = require("internal/fs/trees");
const { customPromisify, defineLazily, named } = require("internal/objects");

const { F_OK, R_OK, W_OK, X_OK } = constants;
const fs = { constants, Dirent, Stats, F_OK, R_OK, W_OK, X_OK, _toUnixTimestamp: toSeconds };

// Takes the callback off the arguments: it is the last function among those that follow the required ones.
function takeCallback(values, requiredCount) {
  let index = values.length - 1;
  while (index >= requiredCount && typeof values[index] !== "function") index--;
  if (index < requiredCount) index = Math.max(values.length - 1, requiredCount);
  return values.splice(index)[0];
}

function synchronous(operation) {
  return function (...values) {
    return runNow(operation(...values));
  };
}

function withCallback(operation, callbackName = "cb") {
  return function (...values) {
    const callback = takeCallback(values, operation.length);
    const start = prepare(operation(...values));
    checkType(callback, callbackName, "function");
    start(
      result => (result === undefined ? callback(null) : callback(null, result)),
      error => callback(error),
    );
  };
}

function define(name, operation, callbackName) {
  fs[name] = named(name, withCallback(operation, callbackName));
  fs[`${name}Sync`] = named(`${name}Sync`, synchronous(operation));
}

const PLAIN = `access chmod chown close copyFile fchmod fchown fdatasync fstat fsync ftruncate futimes lchown link lstat
  lutimes mkdtemp open readlink realpath rename stat statfs symlink truncate unlink utimes`;
for (const name of PLAIN.split(/\s+/)) define(name, operations[name]);
for (const name of ["appendFile", "readFile", "writeFile"]) define(name, transfers[name]);
for (const name of ["mkdir", "readdir", "rm", "rmdir"]) define(name, trees[name]);
define("cp", (from, to, options = undefined) => require("internal/fs/copy").cp(from, to, options));
define("opendir", (path, options = undefined) => require("internal/fs/dir").opendir(path, options), "callback");
fs.realpath.native = withCallback(operations.nativeRealpath);
fs.realpathSync.native = synchronous(operations.nativeRealpath);

// For `read`, `write` and their kin. The callback gets a count and the buffer, even after a failure, and the form that
// `promisify` gives resolves to an object with both.
function defineTransfer(name, countName, dataName, complete = values => values) {
  const operation = transfers[name];
  fs[`${name}Sync`] = named(`${name}Sync`, synchronous(operation));
  fs[name] = named(name, function (fd, ...values) {
    const callback = takeCallback(values, name === "read" ? 0 : 1);
    const [data, ...rest] = complete(values);
    const start = prepare(operation(fd, data, ...rest));
    checkType(callback, "cb", "function");
    start(
      count => callback(null, count, data),
      error => callback(error, 0, data),
    );
  });
  const action = fs[name];
  const promising = (...values) =>
    new Promise((resolve, reject) => {
      action(...values, (error, count, data) =>
        error ? reject(error) : resolve({ [countName]: count, [dataName]: data }),
      );
    });
  Object.defineProperty(action, customPromisify, { value: named(name, promising), configurable: true });
}

defineTransfer("read", "bytesRead", "buffer", transfers.withReadBuffer);
defineTransfer("readv", "bytesRead", "buffers");
defineTransfer("write", "bytesWritten", "buffer");
defineTransfer("writev", "bytesWritten", "buffers");

for (const name of ["stat", "lstat"]) {
  fs[`${name}Sync`] = named(`${name}Sync`, function (path, options) {
    const call = operations[name](path, options);
    const outcome = call.now();
    return outcome === -errno.ENOENT && options?.throwIfNoEntry === false ? undefined : call.settle(outcome);
  });
}

function rethrow(error) {
  if (error) throw error;
}

const closeWithCallback = fs.close;
fs.close = function close(fd, callback = rethrow) {
  closeWithCallback(fd, callback);
};

// `exists` answers false for an invalid path, where other functions throw.
function toPathIfAny(path) {
  try {
    return toPath(path);
  } catch {
    return undefined;
  }
}

fs.existsSync = function existsSync(path) {
  path = toPathIfAny(path);
  return path !== undefined && !hasFailed(natives.access(path, F_OK));
};

function exists(path, callback) {
  checkType(callback, "cb", "function");
  path = toPathIfAny(path);
  if (path === undefined) callback(false);
  else natives.access(path, F_OK, outcome => callback(!hasFailed(outcome)));
}
const existsPromising = named("exists", path => new Promise(resolve => exists(path, resolve)));
fs.exists = Object.defineProperty(exists, customPromisify, { value: existsPromising, configurable: true });

const streams = () => require("internal/fs/streams");
const watching = () => require("internal/fs/watch");

Object.assign(fs, {
  createReadStream: function createReadStream(path, options) {
    return new fs.ReadStream(path, options);
  },
  createWriteStream: function createWriteStream(path, options) {
    return new fs.WriteStream(path, options);
  },
  openAsBlob: (path, options) => require("internal/fs/blob").openAsBlob(path, options),
  watch: (path, options, listener) => watching().watch(path, options, listener),
  watchFile: (path, options, listener) => watching().watchFile(path, options, listener),
  unwatchFile: (path, listener) => watching().unwatchFile(path, listener),
});

module.exports = defineLazily(fs, {
  Dir: () => require("internal/fs/dir").Dir,
  FileReadStream: () => streams().ReadStream,
  FileWriteStream: () => streams().WriteStream,
  ReadStream: () => streams().ReadStream,
  WriteStream: () => streams().WriteStream,
  promises: () => require("fs/promises"),
});
