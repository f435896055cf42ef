// A Readable asks `_read` for chunks until its buffer reaches the high-water mark. They leave through `read`, which a
// stream that flows calls itself.
const { Buffer } = require("buffer");
const { coded, invalidType } = require("internal/errors");
const { extend } = require("internal/objects");
const {
  createState,
  destroyIfDone,
  exposeState,
  fail,
  finished,
  initialize,
  lifeCycle,
  Stream,
  toChunk,
} = require("internal/stream/base");
const { consumers, transformers } = require("internal/stream/operators");

const unlinkers = Symbol("unlinkers");

function Readable(options) {
  if (!(this instanceof Readable)) return new Readable(options);
  options ??= {};
  this._readableState = {
    ...createState(options, "readable"),
    buffer: [],
    pipes: [],
    flowing: null,
    reading: false,
    sync: true, // Inside `_read`, or before the first.
    endEmitted: false,
    dataEmitted: false,
    needReadable: false,
    emittedReadable: false,
    readingMore: false,
    resumeScheduled: false,
    encoding: null,
    decoder: null,
    awaitDrainWriters: new Set(),
    [unlinkers]: new Map(),
  };
  if (options.encoding) this.setEncoding(options.encoding);
  initialize(
    this,
    this._readableState,
    options,
    ["read"],
    stream => stream._readableState.needReadable && readAhead(stream),
  );
}

const isBroken = state => state.destroyed || state.errored !== null;
const sizeOf = (state, chunk) => (state.objectMode ? 1 : chunk.length);

function emitData(stream, chunk) {
  stream._readableState.dataEmitted = true;
  stream.emit("data", chunk);
}

function flow(stream) {
  while (stream._readableState.flowing && stream.read() !== null);
}

function announce(stream) {
  const state = stream._readableState;
  if (!isBroken(state) && (state.length > 0 || state.ended)) stream.emit("readable");
  state.emittedReadable = false;
  state.needReadable = !state.flowing && !state.ended && state.length <= state.highWaterMark;
  flow(stream);
}

function announceSoon(stream) {
  const state = stream._readableState;
  state.needReadable = false;
  if (!state.emittedReadable) process.nextTick(announce, stream);
  state.emittedReadable = true;
}

function readAhead(stream) {
  const state = stream._readableState;
  if (state.readingMore || !state.constructed) return;
  state.readingMore = true;
  process.nextTick(() => {
    const wantsMore = () => state.length < state.highWaterMark || (state.flowing && state.length === 0);
    for (let before; !state.ended && !state.reading && wantsMore() && before !== state.length; stream.read(0))
      before = state.length;
    state.readingMore = false;
  });
}

function accept(stream, chunk, isFirst) {
  const state = stream._readableState;
  if (state.flowing && state.length === 0 && !state.sync && stream.listenerCount("data") > 0) {
    emitData(stream, chunk);
  } else {
    state.length += sizeOf(state, chunk);
    state.buffer[isFirst ? "unshift" : "push"](chunk);
    if (state.needReadable) announceSoon(stream);
  }
}

function endInput(stream) {
  const state = stream._readableState;
  if (state.ended) return;
  const rest = state.decoder?.end();
  if (rest) {
    state.buffer.push(rest);
    state.length += sizeOf(state, rest);
  }
  state.ended = true;
  if (state.sync) announceSoon(stream);
  else announce(stream);
}

function add(stream, chunk, encoding, isFirst) {
  const state = stream._readableState;
  if (!isFirst) state.reading = false;
  if (chunk === null) {
    endInput(stream);
  } else if (isFirst ? state.endEmitted : state.ended) {
    fail(stream, coded(Error, "ERR_STREAM_PUSH_AFTER_EOF", "stream.push() after EOF"));
  } else if (!state.objectMode && chunk !== undefined && typeof chunk !== "string" && !ArrayBuffer.isView(chunk)) {
    fail(stream, invalidType("chunk", "of type string or an instance of Buffer or Uint8Array", chunk));
  } else if (!isBroken(state)) {
    if (!state.objectMode) chunk = toChunk(chunk ?? "", isFirst ? (encoding ?? state.encoding) : encoding);
    if (state.decoder) chunk = isFirst ? chunk.toString(state.encoding) : state.decoder.write(chunk);
    if (sizeOf(state, chunk) > 0) accept(stream, chunk, isFirst);
    readAhead(stream);
  }
  return !state.ended && (state.length < state.highWaterMark || state.length === 0);
}

// How much a request can have now.
function available(state, size) {
  if (size <= 0 || state.length === 0) return 0;
  if (state.objectMode) return 1;
  if (size === undefined) return state.flowing ? state.buffer[0].length : state.length;
  return size <= state.length ? size : state.ended ? state.length : 0;
}

function take(state, size) {
  state.length -= size;
  if (state.objectMode) return state.buffer.shift();
  const parts = [];
  while (size > 0) {
    const first = state.buffer[0];
    if (first.length > size) state.buffer[0] = first.slice(size);
    parts.push(first.length > size ? first.slice(0, size) : state.buffer.shift());
    size -= first.length;
  }
  return parts.length === 1 ? parts[0] : state.decoder ? parts.join("") : Buffer.concat(parts);
}

function refill(stream, size) {
  const state = stream._readableState;
  Object.assign(state, { reading: true, sync: true, needReadable: state.needReadable || state.length === 0 });
  try {
    stream._read(Math.max(state.highWaterMark, size || 0));
  } catch (error) {
    fail(stream, error);
  }
  state.sync = false;
}

function emitEnd(stream) {
  const state = stream._readableState;
  if (state.errored || state.closeEmitted || state.endEmitted || state.length > 0) return;
  state.endEmitted = true;
  stream.emit("end");
  if (stream.writable && stream.allowHalfOpen === false) process.nextTick(() => stream.end());
  else destroyIfDone(stream);
}

extend(Readable, Stream, lifeCycle);
extend(Readable, Stream, {
  get readable() {
    const state = this._readableState;
    return Boolean(state) && state.readable !== false && !isBroken(state) && !state.endEmitted;
  },
  get readableAborted() {
    return isBroken(this._readableState) && !this._readableState.endEmitted;
  },
  set readable(value) {
    if (this._readableState) this._readableState.readable = Boolean(value);
  },

  _read() {
    throw coded(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The _read() method is not implemented");
  },
  push(chunk, encoding) {
    return add(this, chunk, encoding, false);
  },
  unshift(chunk, encoding) {
    return add(this, chunk, encoding, true);
  },
  isPaused() {
    return this._readableState.flowing === false;
  },

  read(size) {
    const state = this._readableState;
    const isLow =
      state.length === 0 || state.length - available(state, size) < Math.max(state.highWaterMark, size || 0);
    if (isLow && !state.ended && !state.reading && !isBroken(state) && state.constructed) refill(this, size);
    const count = available(state, size);
    const chunk = count > 0 ? take(state, count) : null;
    if (count === 0 || state.length === 0) state.needReadable = !state.ended;
    if (state.ended && state.length === 0 && !state.endEmitted && (count === 0 || !state.flowing))
      process.nextTick(emitEnd, this);
    if (count > 0 && !state.errorEmitted && !state.closeEmitted) emitData(this, chunk);
    return chunk;
  },
  setEncoding(encoding) {
    const state = this._readableState;
    state.decoder = new (require("string_decoder").StringDecoder)(encoding);
    state.encoding = state.decoder.encoding;
    state.buffer = state.buffer.map(chunk => state.decoder.write(chunk)).filter(Boolean);
    state.length = state.buffer.reduce((sum, text) => sum + sizeOf(state, text), 0);
    return this;
  },
  pause() {
    const wasPaused = this.isPaused();
    this._readableState.flowing = false;
    if (!wasPaused) this.emit("pause");
    return this;
  },
  resume() {
    const state = this._readableState;
    if (state.flowing) return this;
    state.flowing = this.listenerCount("readable") === 0;
    if (state.resumeScheduled) return this;
    state.resumeScheduled = true;
    process.nextTick(() => {
      if (!state.reading) this.read(0);
      state.resumeScheduled = false;
      this.emit("resume");
      flow(this);
    });
    return this;
  },
  on(type, listener) {
    const state = this._readableState;
    Stream.prototype.on.call(this, type, listener);
    if (type === "data" && state.flowing !== false) this.resume();
    if (type === "readable" && !state.endEmitted) {
      Object.assign(state, { flowing: false, needReadable: true });
      if (state.length > 0) announceSoon(this);
      else process.nextTick(() => this.read(0));
    }
    return this;
  },
  removeListener(type, listener) {
    Stream.prototype.removeListener.call(this, type, listener);
    if (type !== "readable" || this.listenerCount(type) > 0) return this;
    this._readableState.flowing = null;
    process.nextTick(() => this.listenerCount("data") > 0 && this._readableState.flowing === null && this.resume());
    return this;
  },

  pipe(target, options) {
    const state = this._readableState,
      waiting = state.awaitDrainWriters;
    const stop = () => this.unpipe(target);
    const onEnd = options?.end === false || target._isStdio ? stop : () => target.end();
    const onDrain = () => waiting.delete(target) && waiting.size === 0 && this.resume();
    const onData = chunk =>
      target.write(chunk) === false && state.pipes.includes(target) && waiting.add(target) && this.pause();
    const onError = error => {
      stop();
      if (target.listenerCount("error") === 0) target.emit("error", error);
    };
    const links = [
      [target, "drain", onDrain],
      [target, "close", stop],
      [target, "finish", stop],
      [this, "end", onEnd],
      [this, "data", onData],
    ];
    state.pipes.push(target);
    for (const [emitter, type, listener] of links) emitter.on(type, listener);
    target.prependListener("error", onError);
    state[unlinkers].set(target, () => {
      for (const [emitter, type, listener] of [...links, [target, "error", onError]])
        emitter.removeListener(type, listener);
      onDrain();
    });
    if (state.endEmitted) process.nextTick(onEnd);
    target.emit("pipe", this);
    this.resume();
    return target;
  },
  unpipe(only) {
    const state = this._readableState;
    for (const target of state.pipes.filter(known => !only || known === only)) {
      state.pipes.splice(state.pipes.indexOf(target), 1);
      state[unlinkers].get(target)?.();
      state[unlinkers].delete(target);
      if (state.pipes.length === 0) this.pause();
      target.emit("unpipe", this);
    }
    return this;
  },
  wrap(source) {
    source.on("data", chunk => this.push(chunk) || source.pause?.());
    source.on("end", () => this.push(null)).on("error", error => fail(this, error));
    this._read = () => source.resume?.();
    return this;
  },

  async *iterator({ destroyOnReturn = true } = {}) {
    let wake, ending;
    const onReadable = () => wake?.();
    this.on("readable", onReadable);
    const stopWatching = finished(this, { writable: false }, error => onReadable((ending = { error })));
    try {
      for (;;) {
        const chunk = this.destroyed ? null : this.read();
        if (chunk !== null) yield chunk;
        else if (ending?.error) throw ending.error;
        else if (ending) return;
        else
          await new Promise(resolve => {
            wake = resolve;
          });
      }
    } finally {
      this.removeListener("readable", onReadable);
      if (destroyOnReturn && (!ending || ending.error)) this.destroy();
      else stopWatching();
    }
  },
  [Symbol.asyncIterator]() {
    return this.iterator();
  },
  ...consumers,
});
for (const [name, transform] of Object.entries(transformers)) {
  Readable.prototype[name] = function (operand) {
    return Readable.from(transform.call(this, operand));
  };
}

Object.assign(Readable.prototype, { addListener: Readable.prototype.on, off: Readable.prototype.removeListener });
exposeState(Readable.prototype, "_readableState", {
  readableDidRead: "dataEmitted",
  readableEncoding: "encoding",
  readableEnded: "endEmitted",
  readableFlowing: "flowing",
  readableHighWaterMark: "highWaterMark",
  readableLength: "length",
  readableObjectMode: "objectMode",
});

Readable.from = (iterable, options) => {
  if (typeof iterable === "string" || iterable instanceof Buffer) iterable = [iterable];
  const iterator = iterable?.[Symbol.asyncIterator]?.() ?? iterable?.[Symbol.iterator]?.();
  if (!iterator) throw invalidType("iterable", "an instance of Iterable", iterable);
  async function pushNext(stream) {
    const { done, value } = await iterator.next();
    if (!done && value === null)
      throw coded(TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");
    stream.push(done ? null : await value);
  }
  return new Readable({
    objectMode: true,
    highWaterMark: 1,
    ...options,
    read() {
      pushNext(this).catch(error => this.destroy(error));
    },
    destroy(error, callback) {
      Promise.try(() => iterator.return?.()).then(() => callback(error), callback);
    },
  });
};

module.exports = Readable;
