// `fs.openAsBlob`: a Blob that reads its file when it is asked for bytes, and fails if the file has changed.
const { createBlob } = require("internal/blob");
const { checkType, coded } = require("internal/errors");
const { toPath } = require("internal/fs/arguments");
const { hasFailed, runLater, runNow } = require("internal/fs/calls");
const { resolve } = require("internal/fs/names");
const { fstat, open, stat, withOpenFile } = require("internal/fs/operations");
const { read } = require("internal/fs/transfers");

class FileRange {
  constructor(path, status, start, length) {
    Object.assign(this, { path, status, start, length });
  }

  subarray(start, end) {
    return new FileRange(this.path, this.status, this.start + start, end - start);
  }

  async read() {
    const bytes = await runLater(withOpenFile(open(this.path), fd => this.#readFrom(fd))).catch(() => undefined);
    if (!bytes) throw new DOMException("The blob could not be read", "NotReadableError");
    return bytes;
  }

  // Undefined if the file has changed.
  *#readFrom(fd) {
    const bytes = new Uint8Array(this.length);
    for (let filled = 0; filled < bytes.length;) {
      const count = yield read(fd, bytes, filled, bytes.length - filled, this.start + filled);
      if (count === 0) return undefined;
      filled += count;
    }
    const { size, mtimeMs } = yield fstat(fd);
    return size === this.status.size && mtimeMs === this.status.mtimeMs ? bytes : undefined;
  }
}

exports.openAsBlob = (path, options = {}) => {
  const type = checkType(checkType(options, "options", "object").type || "", "options.type", "string");
  const status = runNow(stat((path = toPath(path))).tolerant());
  if (hasFailed(status)) throw coded(TypeError, "ERR_INVALID_ARG_VALUE", "Unable to open file as blob");
  return Promise.resolve(createBlob([new FileRange(resolve(path), status, 0, status.size)], type));
};
