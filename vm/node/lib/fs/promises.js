const { fs: constants } = require("internal/constants");
const { abortError, coded, withMissing } = require("internal/errors");
const { toOptions } = require("internal/fs/arguments");
const operations = require("internal/fs/operations");
const { collect } = require("internal/objects");

const later = setImmediate;

// It works at once, and settles in a later turn of the event loop.
function promised(operation) {
  return (...values) =>
    new Promise((resolve, reject) => {
      try {
        const signal = values.at(-1)?.signal;
        if (signal?.aborted) throw abortError(signal);
        later(resolve, operation(...values));
      } catch (error) {
        later(reject, error);
      }
    });
}

class FileHandle {
  constructor(fd) {
    this.fd = fd;
  }

  async read(buffer = {}, ...rest) {
    if (!ArrayBuffer.isView(buffer)) [buffer, rest] = [buffer.buffer ?? Buffer.alloc(16384), [buffer]];
    return { bytesRead: await promised(operations.read)(this.fd, buffer, ...rest), buffer };
  }

  async write(buffer, ...rest) {
    return { bytesWritten: await promised(operations.write)(this.fd, buffer, ...rest), buffer };
  }

  async readv(buffers, position) {
    return { bytesRead: await promised(operations.readv)(this.fd, buffers, position), buffers };
  }

  async writev(buffers, position) {
    return { bytesWritten: await promised(operations.writev)(this.fd, buffers, position), buffers };
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }

  async close() {
    const { fd } = this;
    this.fd = -1;
    if (fd >= 0) await promised(operations.close)(fd);
  }

  createReadStream(options) {
    return require("fs").createReadStream(null, { ...options, fd: this });
  }
  createWriteStream(options) {
    return require("fs").createWriteStream(null, { ...options, fd: this });
  }
  readLines(options) {
    return require("readline").createInterface(this.createReadStream(options));
  }
}

for (const name of "appendFile readFile writeFile chmod chown datasync stat sync truncate utimes".split(" ")) {
  const operation = promised(operations[`f${name}`] ?? operations[name]);
  FileHandle.prototype[name] = function (...values) {
    return this.fd < 0 ? Promise.reject(coded(Error, "EBADF", "file closed")) : operation(this.fd, ...values);
  };
}

for (const name of `access appendFile chmod chown copyFile lchown link lstat lutimes mkdir mkdtemp opendir readdir
  readFile readlink realpath rename rm rmdir stat symlink truncate unlink utimes`.split(/\s+/)) {
  exports[name] = promised(operations[name]);
}

exports.cp = operations.cp.awaiting;
exports.open = promised((...values) => new FileHandle(operations.open(...values)));

exports.writeFile = async (file, data, options) => {
  if (
    typeof data === "object" &&
    !ArrayBuffer.isView(data) &&
    (data?.[Symbol.asyncIterator] ?? data?.[Symbol.iterator])
  )
    data = Buffer.concat(await collect(data, chunk => Buffer.from(chunk, toOptions(options).encoding)));
  return promised(operations.writeFile)(file, data, options);
};

exports.watch = async function* (path, options) {
  const watcher = require("internal/fs/watch").watch(path, options);
  try {
    for await (const [eventType, filename] of require("events").on(watcher, "change", { signal: options?.signal }))
      yield { eventType, filename };
  } finally {
    watcher.close();
  }
};

withMissing("fs/promises", "statfs", exports).constants = constants;
