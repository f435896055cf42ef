// ReadStream and WriteStream. They call the functions that `fs` has at the time, since packages such as graceful-fs
// replace those, and the streams' `open` too.
const fs = require("fs");
const { allocate } = require("internal/buffer/class");
const { checkInteger, checkType, coded, invalidType, notImplemented, outOfRange } = require("internal/errors");
const { readBoolean, toDescriptor, toOptions, toPath } = require("internal/fs/arguments");
const { extend } = require("internal/objects");
const { fail } = require("internal/stream/life_cycle");
const { finished, Readable, Writable } = require("stream");

const system = Symbol("system"); // `fs`, or what stands in for it.
const flushes = Symbol("flushes");
const isBusy = Symbol("isBusy"); // A read or a write is under way, so the descriptor must stay open.
const whenIdle = Symbol("whenIdle");

// A FileHandle, with the functions of `fs`. It stays open for the stream, even if it is closed meanwhile.
function systemOf(handle) {
  const release = require("internal/fs/file_handle").hold(handle);
  const report = (promise, callback) =>
    promise.then(
      result => process.nextTick(callback, null, result?.bytesRead ?? result?.bytesWritten),
      error => process.nextTick(callback, error, 0),
    );
  return {
    read: (fd, buffer, offset, length, at, callback) => report(handle.read(buffer, offset, length, at), callback),
    write: (fd, buffer, offset, length, at, callback) => report(handle.write(buffer, offset, length, at), callback),
    writev: (fd, buffers, at, callback) => report(handle.writev(buffers, at), callback),
    fsync: (fd, callback) => report(handle.sync(), callback),
    close(fd, callback) {
      release();
      report(handle.close(), callback);
    },
  };
}

// With the inherited ones.
function copyOptions(options) {
  const copy = {};
  for (const key in (options = toOptions(options))) copy[key] = options[key];
  if (copy.encoding === "buffer") copy.encoding = undefined;
  return copy;
}

// Sets what both streams have, and gives the options for the parent class.
function setUp(stream, path, options, defaultFlags) {
  const { fd = null, flags = defaultFlags, mode = 0o666, start, autoClose = true } = options;
  stream[system] = options.fs || fs;
  stream[isBusy] = false;
  if (start !== undefined) checkInteger(start, "start");
  if (fd === null) {
    checkType(stream[system].open, "options.fs.open", "function");
    const checked = toPath(path);
    Object.assign(stream, { fd, path: typeof checked === "string" ? checked : path, flags, mode });
  } else if (typeof fd === "number") {
    stream.fd = toDescriptor(fd);
  } else {
    if (!(fd instanceof require("internal/fs/file_handle").FileHandle)) {
      throw invalidType("options.fd", "of type number or an instance of FileHandle", fd);
    }
    if (options.fs) throw notImplemented("FileHandle with fs");
    stream.fd = toDescriptor(fd.fd);
    stream[system] = systemOf(fd);
    fd.once("close", () => stream.close());
  }
  if (autoClose) checkType(stream[system].close, "options.fs.close", "function");
  Object.assign(stream, { start, pos: start });
  return { ...options, autoDestroy: autoClose };
}

// A replaced `open` reports by emitting "open" or "error".
function openAsReplaced(stream, callback) {
  const { emit } = stream;
  stream.emit = function (event, ...values) {
    if (event !== "open" && event !== "error") return emit.call(this, event, ...values);
    this.emit = emit;
    if (event === "error") return callback(values[0]);
    callback();
    return emit.call(this, event, ...values);
  };
  stream.open();
}

function endTransfer(stream, error) {
  stream[isBusy] = false;
  stream[whenIdle]?.(error);
}

function closeFile(stream, error, callback) {
  const { fd } = stream;
  if (typeof fd !== "number") return callback(error);
  const close = failure => {
    stream[system].close(fd, closingFailure => callback(closingFailure || failure || error));
    stream.fd = null;
  };
  return stream[flushes] ? stream[system].fsync(fd, close) : close();
}

const sharedMembers = stateName => ({
  get autoClose() {
    return this[stateName].autoDestroy;
  },
  set autoClose(value) {
    this[stateName].autoDestroy = value;
  },
  get pending() {
    return this.fd === null;
  },

  open, // The stream opens itself. This is here to be replaced.

  _construct(callback) {
    if (typeof this.fd === "number") return callback();
    if (typeof this.open === "function" && this.open !== open) return openAsReplaced(this, callback);
    return this[system].open(this.path, this.flags, this.mode, (error, fd) => {
      if (error) return callback(error);
      this.fd = fd;
      callback();
      this.emit("open", fd);
      return this.emit("ready");
    });
  },

  _destroy(error, callback) {
    if (this[isBusy]) this[whenIdle] = failure => closeFile(this, error || failure, callback);
    else closeFile(this, error, callback);
  },
});

function open() {
  const name = this instanceof ReadStream ? "ReadStream" : "WriteStream";
  process.emitWarning(`${name}.prototype.open() is deprecated`, "DeprecationWarning", "DEP0135");
}

function ReadStream(path, options) {
  if (!(this instanceof ReadStream)) return new ReadStream(path, options);
  options = copyOptions(options);
  const { start, end = Infinity, highWaterMark = 64 << 10 } = options;
  if (end !== Infinity) checkInteger(end, "end");
  if (typeof start === "number" && start > end) throw outOfRange("start", `<= "end" (here: ${end})`, start);
  const streamOptions = setUp(this, path, options, "r");
  checkType(this[system].read, "options.fs.read", "function");
  Object.assign(this, { end, bytesRead: 0 });
  Readable.call(this, { ...streamOptions, highWaterMark });
}

extend(ReadStream, Readable, sharedMembers("_readableState"));

ReadStream.prototype._read = function (size) {
  size = Math.min(size, this.end - (this.pos ?? this.bytesRead) + 1);
  if (size <= 0) return void this.push(null);
  const buffer = allocate(size);
  this[isBusy] = true;
  return this[system].read(this.fd, buffer, 0, size, this.pos, (error, count) => {
    endTransfer(this, error);
    if (this.destroyed) return;
    if (error) return void fail(this, error);
    this.bytesRead += count;
    if (this.pos !== undefined) this.pos += count;
    // A short chunk is copied, so that it does not keep the whole buffer alive.
    this.push(count === 0 ? null : count === size ? buffer : Buffer.from(buffer.subarray(0, count)));
  });
};

ReadStream.prototype.close = function (callback) {
  if (typeof callback === "function") finished(this, callback);
  this.destroy();
};

function WriteStream(path, options) {
  if (!(this instanceof WriteStream)) return new WriteStream(path, options);
  options = copyOptions(options);
  this[flushes] = readBoolean({ flush: options.flush ?? false }, "flush");
  const streamOptions = setUp(this, path, options, "w");
  const { write, writev, fsync } = this[system];
  if (write || !writev) checkType(write, "options.fs.write", "function");
  if (writev) checkType(writev, "options.fs.writev", "function");
  else this._writev = null;
  if (this[flushes]) checkType(fsync, "options.fs.fsync", "function");
  this.bytesWritten = 0;
  Writable.call(this, { ...streamOptions, decodeStrings: true });
  if (options.encoding) this.setDefaultEncoding(options.encoding);
}

extend(WriteStream, Writable, sharedMembers("_writableState"));

// What is left of the chunks after `count` bytes.
function skipBytes(chunks, count) {
  let index = 0;
  for (; index < chunks.length && chunks[index].length <= count; index++) count -= chunks[index].length;
  const rest = chunks.slice(index);
  if (rest.length > 0) rest[0] = rest[0].subarray(count);
  return rest;
}

const MAX_DELAY = 32;

// A write may take only a part, or for a descriptor that does not block, nothing.
function writeChunks(stream, chunks, callback, delay = 1) {
  function afterWrite(error, count) {
    if (error?.code === "EAGAIN") [error, count] = [null, 0];
    if (!error) stream.bytesWritten += count;
    if (!error && stream.pos !== undefined) stream.pos += count;
    const rest = error ? [] : skipBytes(chunks, count);
    if (stream.destroyed && rest.length > 0) {
      error = coded(Error, "ERR_STREAM_DESTROYED", "Cannot call write after a stream was destroyed");
    } else if (rest.length > 0) {
      return count > 0 ? writeChunks(stream, rest, callback) : retry(rest);
    }
    endTransfer(stream, error);
    return callback(error);
  }

  // It waits a little longer each time, up to a limit.
  function retry(rest) {
    setTimeout(writeChunks, delay, stream, rest, callback, Math.min(2 * delay, MAX_DELAY));
  }

  stream[isBusy] = true;
  const { fd, pos } = stream;
  if (chunks.length > 1 || !stream[system].write) stream[system].writev(fd, chunks, pos, afterWrite);
  else stream[system].write(fd, chunks[0], 0, chunks[0].length, pos, afterWrite);
}

Object.assign(WriteStream.prototype, {
  _write(chunk, encoding, callback) {
    writeChunks(this, [chunk], callback);
  },
  _writev(requests, callback) {
    writeChunks(
      this,
      requests.map(request => request.chunk),
      callback,
    );
  },

  close(callback) {
    if (callback && this.closed) return process.nextTick(callback);
    if (callback) this.once("close", callback);
    if (!this.autoClose && this.writableFinished) return void this.destroy();
    if (!this.autoClose) this.once("finish", () => this.destroy());
    return void this.end();
  },
  destroySoon: Writable.prototype.end,
});

module.exports = { ReadStream, WriteStream };
