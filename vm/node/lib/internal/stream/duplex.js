// The streams that have both sides.
const { notImplemented } = require("internal/errors");
const { extend } = require("internal/objects");
const { initialize } = require("internal/stream/life_cycle");
const { Readable, ReadableState, startReading } = require("internal/stream/readable");
const { addMembers } = require("internal/stream/state");
const { methods, startWriting, WritableState } = require("internal/stream/writable");

const heldCallback = Symbol("heldCallback");

function startBoth(stream) {
  startReading(stream);
  startWriting(stream);
}

function omitSide(state, side) {
  state[side] = false;
  state.restart();
}

function Duplex(options) {
  if (!(this instanceof Duplex)) return new Duplex(options);
  this._readableState = new ReadableState(options, this, true);
  this._writableState = new WritableState(options, this, true);
  this.allowHalfOpen = options?.allowHalfOpen !== false;
  if (options?.readable === false) omitSide(this._readableState, "readable");
  if (options?.writable === false) omitSide(this._writableState, "writable");
  initialize(this, options, ["read", "write", "writev", "final", "construct", "destroy"], startBoth);
}

extend(Duplex, Readable);
addMembers(Duplex.prototype, methods);
Duplex.from = source => require("internal/stream/compose").duplexFrom(source, "body");

function flush(stream, callback) {
  function done(error, last) {
    if (error) return callback(error);
    if (last !== undefined && last !== null) stream.push(last);
    stream.push(null);
    return callback();
  }
  if (typeof stream._flush === "function" && !stream.destroyed) stream._flush(done);
  else done();
}

// A Transform that has a `_final` of its own is flushed after that.
function flushAfterFinal() {
  if (this._final !== Transform.prototype._final) flush(this, error => error && this.destroy(error));
}

function Transform(options) {
  if (!(this instanceof Transform)) return new Transform(options);
  // One that may keep no output must keep no input either, unless it is told to.
  if (options?.readableHighWaterMark === 0)
    options = { ...options, writableHighWaterMark: options.writableHighWaterMark || 0 };
  Duplex.call(this, options);
  this._readableState.sync = false;
  this[heldCallback] = null;
  if (typeof options?.transform === "function") this._transform = options.transform;
  if (typeof options?.flush === "function") this._flush = options.flush;
  this.on("prefinish", flushAfterFinal);
}

extend(Transform, Duplex, {
  _final(callback) {
    flush(this, callback);
  },
  _transform() {
    throw notImplemented("_transform()");
  },

  // While the readable side is full, the write is not reported as done.
  _write(chunk, encoding, callback) {
    const reading = this._readableState;
    const before = reading.length;
    this._transform(chunk, encoding, (error, output) => {
      if (error) return callback(error);
      if (output !== undefined && output !== null) this.push(output);
      const isFull = reading.length !== before && reading.length >= reading.highWaterMark;
      if (reading.ended) process.nextTick(callback);
      else if (isFull && !this._writableState.ended) this[heldCallback] = callback;
      else callback();
    });
  },
  _read() {
    const callback = this[heldCallback];
    this[heldCallback] = null;
    callback?.();
  },
});

function PassThrough(options) {
  if (!(this instanceof PassThrough)) return new PassThrough(options);
  Transform.call(this, options);
}

extend(PassThrough, Transform, {
  _transform(chunk, encoding, callback) {
    callback(null, chunk);
  },
});

// What is written to one of the two is read from the other.
function duplexPair(options) {
  const pair = [new Duplex(options), new Duplex(options)];
  pair.forEach((side, index) => {
    const other = pair[1 - index];
    side._read = Transform.prototype._read;
    side._write = (chunk, encoding, callback) => {
      if (chunk.length === 0) return process.nextTick(callback);
      other[heldCallback] = callback;
      other.push(chunk);
    };
    side._final = callback => {
      other.on("end", callback);
      other.push(null);
    };
  });
  return pair;
}

module.exports = { Duplex, duplexPair, PassThrough, Transform };
