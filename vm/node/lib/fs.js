// A function with a callback does its work at once, and reports in a later turn of the event loop.
const { fs: constants } = require("internal/constants");
const { checkType, withMissing } = require("internal/errors");
const { Dir, Dirent, Stats } = require("internal/fs/entries");
const operations = require("internal/fs/operations");
const { customPromisify, defineLazily } = require("internal/objects");

const { F_OK, R_OK, W_OK, X_OK } = constants;
const fs = withMissing("fs", "openAsBlob statfs statfsSync", {
  constants,
  Dir,
  Dirent,
  Stats,
  F_OK,
  R_OK,
  W_OK,
  X_OK,
});
const later = setImmediate; // As it was before a test could replace it.

function withCallback(operation, passesData) {
  return (...values) => {
    const callback = checkType(values.pop(), "cb", "function");
    try {
      const result = operation(...values);
      later(callback, null, ...(result === undefined ? [] : [result]), ...(passesData ? [values[1]] : []));
    } catch (error) {
      if (error instanceof TypeError || error instanceof RangeError) throw error;
      later(callback, error);
    }
  };
}

const COUNT_NAMES = { read: "bytesRead", readv: "bytesRead", write: "bytesWritten", writev: "bytesWritten" };

for (const [name, operation] of Object.entries(operations)) {
  fs[`${name}Sync`] = operation;
  fs[name] = Object.defineProperty(withCallback(operation, name in COUNT_NAMES), "name", { value: name });
  if (name in COUNT_NAMES)
    fs[name][customPromisify] = async (...values) => ({ [COUNT_NAMES[name]]: operation(...values), buffer: values[1] });
}

const { close } = fs;
const rethrow = error => {
  if (error) throw error;
};

fs.close = (fd, callback = rethrow) => close(fd, callback);
fs.cp = (...values) => {
  const callback = checkType(values.pop(), "cb", "function");
  operations.cp.awaiting(...values).then(
    () => later(callback, null),
    error => later(callback, error),
  );
};
fs.exists = (path, callback) => void later(callback, operations.exists(path));
fs.exists[customPromisify] = async path => operations.exists(path);
fs.realpath.native = fs.realpath;
fs.realpathSync.native = fs.realpathSync;
for (const name of ["watch", "watchFile", "unwatchFile"])
  fs[name] = (...values) => require("internal/fs/watch")[name](...values);
fs.createReadStream = (path, options) => new fs.ReadStream(path, options);
fs.createWriteStream = (path, options) => new fs.WriteStream(path, options);

module.exports = defineLazily(fs, {
  promises: () => require("fs/promises"),
  ReadStream: () => require("internal/fs/streams").ReadStream,
  WriteStream: () => require("internal/fs/streams").WriteStream,
});
