// The stream that all of zlib's classes extend. It works on the thread pool, and only as fast as it is read.
const { allocate, concat } = require("internal/buffer/class");
const { checkType, coded } = require("internal/errors");
const { extend } = require("internal/objects");
const { Coder, readLevel, readStrategy } = require("internal/zlib/coder");
const { constants } = require("internal/zlib/constants");
const { finished, Transform } = require("stream");

const flushKind = Symbol("flushKind"); // On an empty chunk, which takes a flush through the queue of writes.
const coderKept = Symbol("coder"); // Even after it has been closed.
const isWorking = Symbol("isWorking");
const nextStep = Symbol("nextStep"); // It waits here until the reader wants more.

function Zlib(format, options) {
  options = typeof options === "object" && options !== null ? options : {};
  const coder = new Coder(format, options);
  // To a Transform, `flush` is a function. And this one deals only in bytes.
  const ofBytes = { encoding: null, objectMode: false, readableObjectMode: false, writableObjectMode: false };
  Transform.call(this, { ...options, ...ofBytes, decodeStrings: true, flush: undefined });
  this._handle = coder; // Packages such as minizlib use this, and the others that begin with "_".
  this[coderKept] = coder;
  this._level = coder.level;
  this._strategy = coder.strategy;
  this.bytesWritten = 0;
  this[isWorking] = false;
  this[nextStep] = undefined;
}

function coderOf(stream) {
  if (!stream._handle) throw coded(Error, "ERR_INTERNAL_ASSERTION", "zlib binding closed");
  return stream._handle;
}

// The last output is little, and it does not wait for the reader: the stream should finish even if there is none yet.
function feed(stream, input, flush, isLast, callback) {
  const coder = stream._handle;
  if (coder.hasLeftovers) return callback();
  coder.begin(input, flush);

  function step() {
    stream[isWorking] = true;
    coder.step(afterStep);
  }

  function afterStep(report) {
    stream[isWorking] = false;
    if (stream.destroyed) return callback();
    let output;
    try {
      output = coder.endStep(report);
    } catch (error) {
      stream.destroy(error);
      return callback(error);
    }
    stream.bytesWritten = coder.totalTaken;
    stream[nextStep] = undefined;
    const isWanted = output.length === 0 || stream.push(output);
    if (stream.destroyed) return callback();
    if (coder.hasLeftovers) stream.push(null);
    if (!coder.hasMore) return callback();
    if (isWanted || isLast) step();
    else stream[nextStep] = { step, abandon: callback };
  }

  return step();
}

extend(Zlib, Transform, {
  get _closed() {
    return !this._handle;
  },

  close(callback) {
    if (callback) finished(this, callback);
    this.destroy();
  },

  reset() {
    if (this[isWorking]) throw new Error("Cannot reset zlib stream while a write is in progress");
    coderOf(this).reset();
  },

  flush(kind, callback) {
    if (typeof kind === "function") [kind, callback] = [undefined, kind];
    kind = this[coderKept].readFlush(kind, "kind", this[coderKept].library.fullFlush);
    if (!this.writableEnded) this.write(Object.assign(allocate(0), { [flushKind]: kind }), callback);
    else if (callback && this.writableFinished) process.nextTick(callback);
    else if (callback) this.once("end", callback);
  },

  params(level, strategy, callback) {
    level = readLevel(level, "level", this._level);
    strategy = readStrategy(strategy, "strategy", this._strategy);
    if (callback !== undefined) checkType(callback, "callback", "function");
    if (level === this._level && strategy === this._strategy) return callback && process.nextTick(callback);
    return this.flush(constants.Z_SYNC_FLUSH, () => {
      this._handle?.change((this._level = level), (this._strategy = strategy));
      callback?.();
    });
  },

  // All the output for some input, at once.
  _processChunk(input, flush) {
    const coder = coderOf(this);
    const chunks = [];
    let length = 0;
    for (coder.begin(input, flush); coder.hasMore;) {
      const output = coder.endStep(coder.step());
      coder.checkOutputLength((length += output.length));
      chunks.push(output);
    }
    this.bytesWritten = coder.totalTaken;
    return concat(chunks);
  },

  _transform(chunk, encoding, callback) {
    const { lastFlush, usualFlush } = this._handle;
    const endsInput = this.writableEnded && this.writableLength === chunk.length;
    feed(this, chunk, endsInput ? lastFlush : (chunk[flushKind] ?? usualFlush), false, callback);
  },

  _flush(callback) {
    feed(this, allocate(0), this._handle.lastFlush, true, callback);
  },

  _read(size) {
    const waiting = this[nextStep];
    this[nextStep] = undefined;
    if (waiting) waiting.step();
    else Transform.prototype._read.call(this, size);
  },

  _destroy(error, callback) {
    this._handle?.close();
    this._handle = null;
    if (this[nextStep]) process.nextTick(this[nextStep].abandon);
    this[nextStep] = undefined;
    callback(error);
  },
});

exports.Zlib = Zlib;
