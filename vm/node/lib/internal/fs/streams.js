const { Buffer } = require("buffer");
const fs = require("fs");
const { toOptions, toPath } = require("internal/fs/arguments");
const { extend } = require("internal/objects");
const { Readable, Writable } = require("stream");

const handle = Symbol("handle");

function setUp(stream, Base, path, options, defaultFlags) {
  const { fd = null, flags = defaultFlags, mode = 0o666, start, autoClose = true } = options;
  Object.assign(stream, { fd: fd?.fd ?? fd, flags, mode, start, pos: start });
  if (fd === null) stream.path = toPath(path);
  else if (typeof fd === "object") stream[handle] = fd;
  Base.call(stream, { ...options, autoDestroy: autoClose });
}

const shared = {
  get pending() {
    return this.fd === null;
  },

  _construct(callback) {
    if (this.fd !== null) return callback();
    return fs.open(this.path, this.flags, this.mode, (error, fd) => {
      if (error) return callback(error);
      this.fd = fd;
      callback();
      this.emit("open", fd);
      return this.emit("ready");
    });
  },
  _destroy(error, callback) {
    const { fd } = this,
      done = closingError => callback(error ?? closingError);
    this.fd = null;
    if (this[handle]) this[handle].close().then(done, done);
    else if (fd === null) done();
    else fs.close(fd, done);
  },
  close(callback) {
    if (callback) this.closed ? process.nextTick(callback) : this.once("close", callback);
    if (this.writable) this.end();
    else if (!this.writableEnded || this.writableFinished) this.destroy();
  },
};

function ReadStream(path, options) {
  if (!(this instanceof ReadStream)) return new ReadStream(path, options);
  options = { highWaterMark: 65536, ...toOptions(options) };
  Object.assign(this, { end: options.end ?? Infinity, bytesRead: 0 });
  setUp(this, Readable, path, options, "r");
}

extend(ReadStream, Readable, shared);
ReadStream.prototype._read = function (size) {
  const buffer = Buffer.allocUnsafe(Math.max(Math.min(size, this.end - (this.pos ?? this.bytesRead) + 1), 0));
  fs.read(this.fd, buffer, 0, buffer.length, this.pos, (error, count) => {
    if (error) return this.destroy(error);
    this.bytesRead += count;
    if (this.pos !== undefined) this.pos += count;
    return this.push(count > 0 ? buffer.subarray(0, count) : null);
  });
};

function WriteStream(path, options) {
  if (!(this instanceof WriteStream)) return new WriteStream(path, options);
  options = toOptions(options);
  this.bytesWritten = 0;
  setUp(this, Writable, path, { ...options, defaultEncoding: options.encoding }, "w");
}

extend(WriteStream, Writable, shared);
WriteStream.prototype._writev = function (requests, callback) {
  fs.writev(
    this.fd,
    requests.map(({ chunk }) => chunk),
    this.pos,
    (error, count = 0) => {
      this.bytesWritten += count;
      if (this.pos !== undefined) this.pos += count;
      callback(error);
    },
  );
};

module.exports = { ReadStream, WriteStream };
