// A Writable gives `_write` one chunk at a time, and queues the rest.
const { coded, notImplemented } = require("internal/errors");
const { extend } = require("internal/objects");
const { Stream } = require("internal/stream/legacy");
const { fail, failSoon, initialize, lifeCycle } = require("internal/stream/life_cycle");
const {
  addMembers,
  checkEncoding,
  destroyedError,
  exposeState,
  invalidChunk,
  nullChunk,
  repeatedCallback,
  SideState,
  viewAsBuffer,
} = require("internal/stream/state");

function ignore() {}

class WritableState extends SideState {
  constructor(options, stream, isDuplex) {
    super(options, "writable", isDuplex);
    this.decodeStrings = options?.decodeStrings !== false;
    this.buffered = []; // Each has a chunk, its encoding and a callback.
    this.corked = 0;
    this.writing = false;
    this.writecb = null; // The callback of what is being written,
    this.writelen = 0; // and its size.
    this.onwrite = error => onWritten(stream, this, error);
    this.bufferProcessing = false;
    this.pendingcb = 0; // Counts the callbacks of writes that have not been called yet.
    this.lateCallbacks = null; // Of writes that completed at once, and wait for a tick. See `reportSoon`.
    this.needDrain = false;
    this.ending = false;
    this.endCallbacks = [];
    this.finalCalled = false;
    this.prefinished = false;
    this.finishScheduled = false;
    this.finished = false;
  }

  get bufferedRequestCount() {
    return this.buffered.length;
  }
  getBuffer() {
    return this.buffered.slice();
  }
  sizeOf(chunk) {
    return this.objectMode ? 1 : chunk.length;
  }
  abandon() {
    if (this.buffered.length > 0 || this.endCallbacks.length > 0) process.nextTick(refuseQueued, this);
  }
  restart() {
    this.finalCalled = this.prefinished = this.finishScheduled = false;
    this.ending = this.ended = this.finished = this.writable === false;
  }
}

function Writable(options) {
  if (!(this instanceof Writable)) return new Writable(options);
  this._writableState = new WritableState(options, this, Boolean(this._readableState));
  initialize(this, options, ["write", "writev", "final", "construct", "destroy"], startWriting);
}

function startWriting(stream) {
  sendQueued(stream, stream._writableState);
  finishIfDone(stream, stream._writableState);
}

// The write that is under way reports first.
function refuseQueued(state) {
  if (state.writing) return;
  for (const { chunk, callback } of state.buffered.splice(0)) {
    state.length -= state.sizeOf(chunk);
    callback(state.errored ?? destroyedError("write"));
  }
  for (const callback of state.endCallbacks.splice(0)) callback(state.errored ?? destroyedError("end"));
}

function beginWrite(state, size, callback) {
  state.writelen = size;
  state.writecb = callback;
  state.writing = true;
  state.sync = true;
}

function sendOne(stream, state, chunk, encoding, callback) {
  beginWrite(state, state.sizeOf(chunk), callback);
  stream._write(chunk, encoding, state.onwrite);
  state.sync = false;
}

function sendAll(stream, state) {
  const requests = state.buffered;
  state.buffered = [];
  requests.allBuffers = requests.every(({ encoding }) => encoding === "buffer");
  const callbacks = requests.map(({ callback }) => callback);
  state.pendingcb -= requests.length - 1;
  beginWrite(state, state.length, error => callbacks.forEach(callback => callback(error)));
  stream._writev(requests, state.onwrite);
  state.sync = false;
}

const canSend = state => !state.writing && state.corked === 0 && state.constructed && !state.errored;

function sendQueued(stream, state) {
  if (state.bufferProcessing) return;
  state.bufferProcessing = true;
  while (state.buffered.length > 0 && canSend(state) && !state.destroyed) {
    if (state.buffered.length > 1 && stream._writev) {
      sendAll(stream, state);
    } else {
      const { chunk, encoding, callback } = state.buffered.shift();
      sendOne(stream, state, chunk, encoding, callback);
    }
  }
  state.bufferProcessing = false;
}

function onWritten(stream, state, error) {
  const { sync, writecb: callback } = state;
  if (callback === null) return fail(stream, repeatedCallback());
  state.writing = false;
  state.writecb = null;
  state.length -= state.writelen;
  state.writelen = 0;
  if (error) {
    state.errored ||= error;
    if (stream._readableState) stream._readableState.errored ||= error;
    if (sync) process.nextTick(reportFailure, stream, state, callback, error);
    else reportFailure(stream, state, callback, error);
    return;
  }
  if (state.buffered.length > 0) sendQueued(stream, state);
  if (sync) reportSoon(stream, state, callback);
  else reportWrites(stream, state, callback, 1);
}

function reportFailure(stream, state, callback, error) {
  state.pendingcb--;
  callback(error);
  refuseQueued(state);
  fail(stream, error);
}

// A run of writes with the same callback shares one tick.
function reportSoon(stream, state, callback) {
  if (state.lateCallbacks?.callback === callback) {
    state.lateCallbacks.count++;
    return;
  }
  const run = (state.lateCallbacks = { callback, count: 1 });
  process.nextTick(() => {
    if (state.lateCallbacks === run) state.lateCallbacks = null;
    reportWrites(stream, state, callback, run.count);
  });
}

function reportWrites(stream, state, callback, count) {
  if (state.needDrain && state.length === 0 && !state.ending && !state.destroyed) {
    state.needDrain = false;
    stream.emit("drain");
  }
  for (; count > 0; count--) {
    state.pendingcb--;
    callback(null);
  }
  if (state.destroyed) refuseQueued(state);
  if (state.ending) finishIfDone(stream, state);
}

function mayFinish(state) {
  const isIdle = state.length === 0 && state.buffered.length === 0 && !state.writing && state.constructed;
  return state.ending && isIdle && !state.finished && !state.destroyed && !state.errored && !state.closeEmitted;
}

// After the last write comes `_final`, then "prefinish", and then, once every callback has been called, "finish".
function finishIfDone(stream, state) {
  if (!mayFinish(state)) return;
  if (!state.finalCalled) {
    state.finalCalled = true;
    if (typeof stream._final === "function") return callFinal(stream, state);
    state.prefinished = true;
    stream.emit("prefinish");
  }
  if (!state.prefinished || state.pendingcb > 0 || state.finishScheduled) return;
  state.finishScheduled = true;
  process.nextTick(() => {
    state.finishScheduled = false;
    if (mayFinish(state)) finish(stream, state);
  });
}

function callFinal(stream, state) {
  let isDone = false;
  function done(error) {
    if (isDone) return fail(stream, error ?? repeatedCallback());
    isDone = true;
    if (error) {
      for (const callback of state.endCallbacks.splice(0)) callback(error);
      (state.sync ? failSoon : fail)(stream, error);
    } else if (mayFinish(state)) {
      state.prefinished = true;
      stream.emit("prefinish");
      state.finishScheduled = true;
      process.nextTick(finish, stream, state);
    }
  }
  state.sync = true;
  try {
    stream._final(done);
  } catch (error) {
    done(error);
  }
  state.sync = false;
}

function finish(stream, state) {
  state.finished = true;
  for (const callback of state.endCallbacks.splice(0)) callback(null);
  stream.emit("finish");
  const reading = stream._readableState;
  const isReadingDone = !reading || (reading.autoDestroy && (reading.endEmitted || reading.readable === false));
  if (state.autoDestroy && isReadingDone) stream.destroy();
}

// Returns whether there is room for more, or the error for a chunk that is refused.
function write(stream, chunk, encoding, callback) {
  const state = stream._writableState;
  if (chunk === null) throw nullChunk();
  if (!encoding) encoding = state.objectMode ? undefined : state.defaultEncoding;
  else if (encoding !== "buffer" && !state.objectMode) checkEncoding(encoding);
  if (!state.objectMode && (typeof chunk !== "string" || state.decodeStrings)) {
    if (typeof chunk === "string") chunk = Buffer.from(chunk, encoding);
    else if (ArrayBuffer.isView(chunk)) chunk = viewAsBuffer(chunk);
    else throw invalidChunk(chunk);
    encoding = "buffer";
  }
  if (state.ending || state.destroyed) {
    const error = state.ending
      ? coded(Error, "ERR_STREAM_WRITE_AFTER_END", "write after end")
      : destroyedError("write");
    process.nextTick(callback, error);
    failSoon(stream, error);
    return error;
  }
  state.pendingcb++;
  state.length += state.sizeOf(chunk);
  if (canSend(state)) sendOne(stream, state, chunk, encoding, callback);
  else state.buffered.push({ chunk, encoding, callback });
  const hasRoom = state.length < state.highWaterMark || state.length === 0;
  if (!hasRoom) state.needDrain = true;
  return hasRoom && !state.errored && !state.destroyed;
}

const methods = {
  get writable() {
    const state = this._writableState;
    return Boolean(state) && state.writable !== false && !state.destroyed && !state.errored && !state.ending;
  },
  set writable(value) {
    if (this._writableState) this._writableState.writable = Boolean(value);
  },
  get writableAborted() {
    const state = this._writableState;
    return state.writable !== false && Boolean(state.destroyed || state.errored) && !state.finished;
  },
  get writableBuffer() {
    return this._writableState?.getBuffer();
  },
  get writableNeedDrain() {
    const state = this._writableState;
    return Boolean(state) && state.needDrain && !state.destroyed && !state.ending;
  },

  write(chunk, encoding, callback) {
    if (typeof encoding === "function") return write(this, chunk, undefined, encoding) === true;
    return write(this, chunk, encoding, typeof callback === "function" ? callback : ignore) === true;
  },
  cork() {
    this._writableState.corked++;
  },
  uncork() {
    const state = this._writableState;
    if (state.corked > 0 && --state.corked === 0) sendQueued(this, state);
  },
  setDefaultEncoding(encoding) {
    this._writableState.defaultEncoding = checkEncoding(
      typeof encoding === "string" ? encoding.toLowerCase() : encoding,
    );
    return this;
  },
  _write(chunk, encoding, callback) {
    if (!this._writev) throw notImplemented("_write()");
    this._writev([{ chunk, encoding }], callback);
  },
  _writev: null,

  end(chunk, encoding, callback) {
    const state = this._writableState;
    if (typeof chunk === "function") [chunk, encoding, callback] = [undefined, undefined, chunk];
    else if (typeof encoding === "function") [encoding, callback] = [undefined, encoding];
    const wasDestroyed = state.destroyed;
    const outcome = chunk === undefined || chunk === null ? true : write(this, chunk, encoding, ignore);
    let error = typeof outcome === "boolean" ? null : outcome;
    if (state.corked > 0) {
      state.corked = 1;
      this.uncork();
    }
    if (!error && !state.errored && !state.ending) {
      state.ending = true;
      finishIfDone(this, state);
      state.ended = true;
    } else if (state.finished) {
      error ??= coded(Error, "ERR_STREAM_ALREADY_FINISHED", "Cannot call end after a stream was finished");
    }
    if (typeof callback !== "function") return this;
    if (wasDestroyed) error ??= destroyedError("end");
    if (error || state.errored) process.nextTick(callback, error ?? state.errored);
    else state.endCallbacks.push(callback);
    return this;
  },
};

exposeState(methods, "_writableState", {
  writableCorked: ["corked", 0],
  writableEnded: ["ending", false],
  writableFinished: ["finished", false],
  writableHighWaterMark: ["highWaterMark"],
  writableLength: ["length"],
  writableObjectMode: ["objectMode", false],
});
extend(Writable, Stream, {
  pipe() {
    fail(this, coded(Error, "ERR_STREAM_CANNOT_PIPE", "Cannot pipe, not readable"));
  },
});
addMembers(Writable.prototype, lifeCycle);
addMembers(Writable.prototype, methods);
Writable.WritableState = WritableState;

// A Duplex has only the methods, but counts as an instance.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(object) {
    if (Function.prototype[Symbol.hasInstance].call(this, object)) return true;
    return this === Writable && object?._writableState instanceof WritableState;
  },
});

module.exports = { methods, startWriting, Writable, WritableState };
