// A Readable asks `_read` for chunks until its buffer reaches the high-water mark. They leave through `read`, which a
// stream that flows calls itself.
const { coded, notImplemented, outOfRange } = require("internal/errors");
const { emitDirectly } = require("internal/events/dispatch");
const { extend } = require("internal/objects");
const { Stream } = require("internal/stream/legacy");
const { fail, initialize, lifeCycle } = require("internal/stream/life_cycle");
const { forgetFullTargets, pipe, unpipe, wrap } = require("internal/stream/pipe");
const { addMembers, exposeState, invalidChunk, SideState, viewAsBuffer } = require("internal/stream/state");

const LARGEST_MARK = 2 ** 30;

const createDecoder = encoding => new (require("string_decoder").StringDecoder)(encoding);

class ReadableState extends SideState {
  constructor(options, stream, isDuplex) {
    super(options, "readable", isDuplex);
    this.buffer = [];
    this.pipes = [];
    this.flowing = null; // Until there is a consumer.
    this.wantsPause = null; // Until `pause` or `resume` is called.
    this.reading = false; // `_read` has been called, and has not pushed yet.
    this.readingMore = false;
    this.resumeScheduled = false;
    this.needReadable = false; // The next chunk must be announced by "readable".
    this.emittedReadable = false; // It is about to be.
    this.readableListening = false;
    this.dataEmitted = false;
    this.endEmitted = false;
    this.awaitDrainWriters = null; // See pipe.js.
    this.multiAwaitDrain = false;
    this.decoder = options?.encoding ? createDecoder(options.encoding) : null;
    this.encoding = options?.encoding || null;
  }

  get pipesCount() {
    return this.pipes.length;
  }
  get paused() {
    return this.wantsPause !== false;
  }
  set paused(value) {
    this.wantsPause = Boolean(value);
  }
  restart() {
    this.reading = false;
    this.ended = this.endEmitted = this.readable === false;
  }
}

function Readable(options) {
  if (!(this instanceof Readable)) return new Readable(options);
  this._readableState = new ReadableState(options, this, Boolean(this._writableState));
  initialize(this, options, ["read", "construct", "destroy"], startReading);
}

function startReading(stream) {
  if (stream._readableState.needReadable) readAhead(stream, stream._readableState);
}

const isBroken = state => state.destroyed || !!state.errored;
const hasRoom = state => !state.ended && (state.length < state.highWaterMark || state.length === 0);

function emitData(stream, state, chunk) {
  state.dataEmitted = true;
  emitDirectly(stream, "data", stream._events?.data, chunk);
}

function flow(stream, state) {
  while (state.flowing && stream.read() !== null);
}

function announce(stream, state) {
  if (!isBroken(state) && (state.length > 0 || state.ended)) {
    stream.emit("readable");
    state.emittedReadable = false;
  }
  state.needReadable = !state.flowing && !state.ended && state.length <= state.highWaterMark;
  flow(stream, state);
}

function announceSoon(stream, state) {
  state.needReadable = false;
  if (state.emittedReadable) return;
  state.emittedReadable = true;
  process.nextTick(announce, stream, state);
}

function fillBuffer(stream, state) {
  let before = -1;
  while (!state.ended && !state.reading && state.length !== before) {
    if (state.length >= state.highWaterMark && !(state.flowing && state.length === 0)) break;
    before = state.length;
    stream.read(0);
  }
  state.readingMore = false;
}

function readAhead(stream, state) {
  if (state.readingMore || !state.constructed) return;
  state.readingMore = true;
  process.nextTick(fillBuffer, stream, state);
}

function accept(stream, state, chunk, isFirst) {
  if (state.flowing && state.length === 0 && !state.sync && stream._events.data !== undefined) {
    forgetFullTargets(state);
    emitData(stream, state, chunk);
  } else {
    state.length += state.objectMode ? 1 : chunk.length;
    if (isFirst) state.buffer.unshift(chunk);
    else state.buffer.push(chunk);
    if (state.needReadable) announceSoon(stream, state);
  }
  readAhead(stream, state);
}

function endInput(stream, state) {
  state.reading = false;
  if (state.ended) return false;
  const rest = state.decoder?.end();
  if (rest) {
    state.buffer.push(rest);
    state.length += state.objectMode ? 1 : rest.length;
  }
  state.ended = true;
  if (state.sync) {
    announceSoon(stream, state);
  } else {
    state.needReadable = false;
    state.emittedReadable = true;
    announce(stream, state);
  }
  return false;
}

// Text in the encoding that the stream gives stays text. Anything else that may be pushed becomes a Buffer.
function toChunk(state, data, encoding) {
  if (typeof data !== "string") return data === undefined ? "" : ArrayBuffer.isView(data) ? viewAsBuffer(data) : null;
  encoding ||= state.defaultEncoding;
  return encoding === state.encoding ? data : Buffer.from(data, encoding);
}

function refuse(stream, error) {
  fail(stream, error);
  return false;
}

// How much a request can have now. A size of NaN asks for whatever there is.
function available(state, size) {
  if (size <= 0 || (state.length === 0 && state.ended)) return 0;
  if (state.objectMode) return 1;
  if (Number.isNaN(size)) return state.flowing && state.length > 0 ? state.buffer[0].length : state.length;
  if (size <= state.length) return size;
  return state.ended ? state.length : 0;
}

function take(state, size) {
  const { buffer } = state;
  if (buffer.length === 0) return null;
  state.length -= size;
  if (state.objectMode || buffer[0].length === size) return buffer.shift();
  const parts = [];
  while (size > 0 && buffer.length > 0) {
    const first = buffer[0];
    if (first.length > size) buffer[0] = first.slice(size);
    parts.push(first.length > size ? first.slice(0, size) : buffer.shift());
    size -= first.length;
  }
  if (parts.length === 1) return parts[0];
  return state.decoder ? parts.join("") : Buffer.concat(parts);
}

function refill(stream, state) {
  state.reading = true;
  state.sync = true;
  if (state.length === 0) state.needReadable = true;
  try {
    stream._read(state.highWaterMark);
  } catch (error) {
    fail(stream, error);
  }
  state.sync = false;
}

// To the next power of two, so that growing requests raise it seldom.
function raiseMark(state, size) {
  if (size > LARGEST_MARK) throw outOfRange("size", "<= 1GiB", size);
  state.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
}

// A chunk may have been put back since the end was reached.
function emitEnd(stream, state) {
  if (state.errored || state.closeEmitted || state.endEmitted || state.length > 0) return;
  state.endEmitted = true;
  stream.emit("end");
  const writing = stream._writableState;
  if (stream.writable && stream.allowHalfOpen === false) {
    process.nextTick(() => stream.writable && !writing?.ended && stream.end());
  } else if (
    state.autoDestroy &&
    (!writing || (writing.autoDestroy && (writing.finished || writing.writable === false)))
  ) {
    stream.destroy();
  }
}

function endSoon(stream, state) {
  if (!state.endEmitted) process.nextTick(emitEnd, stream, state);
}

function startFlowing(stream, state) {
  if (!state.reading) stream.read(0);
  state.resumeScheduled = false;
  stream.emit("resume");
  flow(stream, state);
  if (state.flowing && !state.reading) stream.read(0);
}

function startAnnouncing(stream, state) {
  state.readableListening = state.needReadable = true;
  state.flowing = state.emittedReadable = false;
  if (state.length > 0) announceSoon(stream, state);
  else if (!state.reading) process.nextTick(() => stream.read(0));
}

// A listener of "readable" holds the flow back. This lets it go once the last has left.
function reviewListeners(stream) {
  const state = stream._readableState;
  state.readableListening = stream.listenerCount("readable") > 0;
  if (state.resumeScheduled && state.wantsPause === false) state.flowing = true;
  else if (stream.listenerCount("data") > 0) stream.resume();
  else if (!state.readableListening) state.flowing = null;
}

const methods = {
  get readable() {
    const state = this._readableState;
    return Boolean(state) && state.readable !== false && !state.destroyed && !state.errorEmitted && !state.endEmitted;
  },
  set readable(value) {
    if (this._readableState) this._readableState.readable = Boolean(value);
  },
  get readableAborted() {
    const state = this._readableState;
    return state.readable !== false && isBroken(state) && !state.endEmitted;
  },
  get readableFlowing() {
    return this._readableState.flowing;
  },
  set readableFlowing(value) {
    if (this._readableState) this._readableState.flowing = value;
  },

  _read() {
    throw notImplemented("_read()");
  },

  push(data, encoding) {
    const state = this._readableState;
    if (data === null) return endInput(this, state);
    let chunk = state.objectMode ? data : toChunk(state, data, encoding);
    if (chunk === null) return refuse(this, invalidChunk(data));
    if (state.objectMode || chunk.length > 0) {
      if (state.ended) return refuse(this, coded(Error, "ERR_STREAM_PUSH_AFTER_EOF", "stream.push() after EOF"));
      if (isBroken(state)) return false;
      if (state.decoder && !(state.objectMode && encoding)) chunk = state.decoder.write(chunk);
    }
    state.reading = false;
    if (state.objectMode || chunk.length > 0) accept(this, state, chunk, false);
    else readAhead(this, state);
    return hasRoom(state);
  },

  unshift(data, encoding) {
    const state = this._readableState;
    if (data === null) return endInput(this, state);
    let chunk = state.objectMode ? data : toChunk(state, data, encoding);
    if (chunk === null) return refuse(this, invalidChunk(data));
    if (!state.objectMode && chunk.length === 0) return hasRoom(state);
    if (state.endEmitted) {
      return refuse(this, coded(Error, "ERR_STREAM_UNSHIFT_AFTER_END_EVENT", "stream.unshift() after end event"));
    }
    if (isBroken(state)) return false;
    if (!state.objectMode && state.encoding) chunk = chunk.toString(state.encoding);
    accept(this, state, chunk, true);
    return hasRoom(state);
  },

  read(size) {
    const state = this._readableState;
    if (!Number.isInteger(size)) size = size === undefined ? NaN : Number.parseInt(size, 10);
    if (size > state.highWaterMark) raiseMark(state, size);
    if (size !== 0) state.emittedReadable = false;
    const isFull = state.length > 0 && state.length >= state.highWaterMark;
    if (state.ended && state.length === 0) {
      endSoon(this, state);
      return null;
    }
    if (size === 0 && state.needReadable && (isFull || state.ended)) {
      announceSoon(this, state);
      return null;
    }

    let count = available(state, size);
    if (count === 0 && state.ended) return null;
    const isLow = state.needReadable || state.length === 0 || state.length - count < state.highWaterMark;
    if (isLow && !state.ended && !state.reading && !isBroken(state) && state.constructed) {
      refill(this, state);
      if (!state.reading) count = available(state, size);
    }
    const chunk = count > 0 ? take(state, count) : null;
    if (chunk === null) state.needReadable = state.length <= state.highWaterMark;
    else forgetFullTargets(state);
    if (state.length === 0) {
      if (!state.ended) state.needReadable = true;
      else if (size !== (chunk === null ? 0 : count)) endSoon(this, state);
    }
    if (chunk !== null && !state.errorEmitted && !state.closeEmitted) emitData(this, state, chunk);
    return chunk;
  },

  setEncoding(encoding) {
    const state = this._readableState;
    state.decoder = createDecoder(encoding);
    state.encoding = state.decoder.encoding;
    const texts = state.buffer.map(chunk => state.decoder.write(chunk));
    state.buffer = state.objectMode ? texts : [texts.join("")].filter(Boolean);
    if (!state.objectMode) state.length = state.buffer[0]?.length ?? 0;
    return this;
  },

  isPaused() {
    return this._readableState.wantsPause === true || this._readableState.flowing === false;
  },
  pause() {
    const state = this._readableState;
    if (state.flowing !== false) {
      state.flowing = false;
      this.emit("pause");
    }
    state.wantsPause = true;
    return this;
  },
  resume() {
    const state = this._readableState;
    state.wantsPause = false;
    if (state.flowing) return this;
    state.flowing = !state.readableListening;
    if (!state.resumeScheduled) process.nextTick(startFlowing, this, state);
    state.resumeScheduled = true;
    return this;
  },

  on(type, listener) {
    const state = this._readableState;
    Stream.prototype.on.call(this, type, listener);
    if (type === "data") {
      state.readableListening = this.listenerCount("readable") > 0;
      if (state.flowing !== false) this.resume();
    } else if (type === "readable" && !state.endEmitted && !state.readableListening) {
      startAnnouncing(this, state);
    }
    return this;
  },
  removeListener(type, listener) {
    Stream.prototype.removeListener.call(this, type, listener);
    if (type === "readable") process.nextTick(reviewListeners, this);
    return this;
  },
  removeAllListeners(...types) {
    Stream.prototype.removeAllListeners.apply(this, types);
    if (types[0] === "readable" || types[0] === undefined) process.nextTick(reviewListeners, this);
    return this;
  },

  pipe,
  unpipe,
  wrap,
  iterator(options) {
    return require("internal/stream/iteration").iterate(this, options);
  },
  [Symbol.asyncIterator]() {
    return require("internal/stream/iteration").iterate(this);
  },
};

// Few programs use these, so they are compiled on first use.
for (const name of "compose drop every filter find flatMap forEach map reduce some take toArray".split(" ")) {
  const holder = {
    [name](...values) {
      return require("internal/stream/operators")[name](this, ...values);
    },
  };
  Object.defineProperty(Readable.prototype, name, { value: holder[name], writable: true, configurable: true });
}

exposeState(methods, "_readableState", {
  readableBuffer: ["buffer"],
  readableDidRead: ["dataEmitted"],
  readableEncoding: ["encoding", null],
  readableEnded: ["endEmitted", false],
  readableHighWaterMark: ["highWaterMark"],
  readableLength: ["length"],
  readableObjectMode: ["objectMode", false],
});
extend(Readable, Stream, { addListener: methods.on, off: methods.removeListener });
addMembers(Readable.prototype, lifeCycle);
addMembers(Readable.prototype, methods);

Object.assign(Readable, {
  ReadableState,
  from: (iterable, options) => require("internal/stream/iteration").fromIterable(Readable, iterable, options),
  wrap(source, options) {
    const objectMode = source.readableObjectMode ?? source.objectMode ?? true;
    function destroy(error, callback) {
      require("internal/stream/life_cycle").destroyStream(source, error);
      callback(error);
    }
    return new Readable({ objectMode, ...options, destroy }).wrap(source);
  },
});

module.exports = { Readable, ReadableState, startReading };
