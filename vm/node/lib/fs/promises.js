// The operations of `fs` as functions that give promises.
const { coded } = require("internal/errors");
const { toPath } = require("internal/fs/arguments");
const { prepare, runLater } = require("internal/fs/calls");
const { FileHandle, writeFile } = require("internal/fs/file_handle");
const operations = require("internal/fs/operations");
const { readFile } = require("internal/fs/transfers");
const trees = require("internal/fs/trees");
const { named } = require("internal/objects");

// A wrong argument rejects the promise.
function definePromising(name, operation) {
  const promising = (...values) => new Promise((resolve, reject) => prepare(operation(...values))(resolve, reject));
  exports[name] = named(name, promising);
}

const PLAIN = `access chmod chown copyFile lchown link lstat lutimes mkdtemp readlink rename stat statfs symlink
  truncate unlink utimes`;
for (const name of PLAIN.split(/\s+/)) definePromising(name, operations[name]);
for (const name of ["mkdir", "readdir", "rm", "rmdir"]) definePromising(name, trees[name]);
definePromising("cp", (...values) => require("internal/fs/copy").cp(...values));
definePromising("open", (...values) => operations.open(...values).giving(fd => new FileHandle(fd)));
definePromising("opendir", (...values) => require("internal/fs/dir").opendir(...values));
definePromising("realpath", operations.nativeRealpath);

// These take a FileHandle in place of a path, but no descriptor.
Object.assign(exports, {
  async readFile(file, options) {
    return file instanceof FileHandle ? file.readFile(options) : runLater(readFile(toPath(file), options));
  },
  async writeFile(file, data, options) {
    return file instanceof FileHandle ? file.writeFile(data, options) : writeFile(toPath(file), data, options, "w");
  },
  async appendFile(file, data, options) {
    return file instanceof FileHandle ? file.appendFile(data, options) : writeFile(toPath(file), data, options, "a");
  },
  async lchmod() {
    throw coded(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The lchmod() method is not implemented");
  },
  watch: (path, options) => require("internal/fs/watch").changesOf(path, options),
  constants: require("internal/fs/constants"),
});
