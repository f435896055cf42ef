// The streams that have both sides.
const { coded } = require("internal/errors");
const { extend } = require("internal/objects");
const Readable = require("internal/stream/readable");
const { Writable, methods } = require("internal/stream/writable");

const heldCallback = Symbol("heldCallback");

function Duplex(options) {
  if (!(this instanceof Duplex)) return new Duplex(options);
  Readable.call(this, options);
  Writable.call(this, options);
  this.allowHalfOpen = options?.allowHalfOpen !== false;
  if (options?.readable === false) Object.assign(this._readableState, { ended: true, endEmitted: true });
  if (options?.writable === false) Object.assign(this._writableState, { ending: true, ended: true, finished: true });
}

extend(Duplex, Readable, methods);

function flush(stream, callback) {
  const done = (error, last) => {
    if (error) return callback(error);
    if (last !== undefined && last !== null) stream.push(last);
    stream.push(null);
    return callback();
  };
  if (stream._flush && !stream.destroyed) stream._flush(done);
  else done();
}

function Transform(options) {
  if (!(this instanceof Transform)) return new Transform(options);
  Duplex.call(this, options);
  this._readableState.sync = false;
  if (options?.transform) this._transform = options.transform;
  if (options?.flush) this._flush = options.flush;
  // One that has a `_final` of its own is flushed after that.
  this.on(
    "prefinish",
    () => this._final !== Transform.prototype._final && flush(this, error => error && this.destroy(error)),
  );
}

extend(Transform, Duplex, {
  _transform() {
    throw coded(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The _transform() method is not implemented");
  },
  _final(callback) {
    flush(this, callback);
  },

  // While the readable side is full, the write is not reported as done.
  _write(chunk, encoding, callback) {
    const state = this._readableState,
      before = state.length;
    this._transform(chunk, encoding, (error, output) => {
      if (!error && output !== undefined && output !== null) this.push(output);
      const isFull = state.length > before && state.length >= state.highWaterMark && !this._writableState.ended;
      if (error || !isFull) callback(error);
      else this[heldCallback] = callback;
    });
  },
  _read() {
    const callback = this[heldCallback];
    this[heldCallback] = undefined;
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

module.exports = { Duplex, PassThrough, Transform };
