// A Writable gives `_write` one chunk at a time, and queues the rest.
const { normalize } = require("internal/encodings");
const { coded, invalidType } = require("internal/errors");
const { extend } = require("internal/objects");
const {
  callGuarded,
  createState,
  destroyIfDone,
  exposeState,
  fail,
  initialize,
  lifeCycle,
  Stream,
  toChunk,
} = require("internal/stream/base");

const destroyedError = action =>
  coded(Error, "ERR_STREAM_DESTROYED", `Cannot call ${action} after a stream was destroyed`);

function Writable(options) {
  if (!(this instanceof Writable) && !this?._readableState) return new Writable(options);
  options ??= {};
  const state = (this._writableState = {
    ...createState(options, "writable"),
    buffered: [],
    endCallbacks: [],
    pendingcb: 0,
    corked: 0,
    writing: false,
    needDrain: false,
    ending: false,
    finalCalled: false,
    finished: false,
    decodeStrings: options.decodeStrings !== false,
    defaultEncoding: options.defaultEncoding ?? "utf8",
    abandon: () => process.nextTick(refuseQueued, state),
  });
  initialize(this, state, options, ["write", "writev", "final"], advance);
}

function refuseQueued(state) {
  for (const { callback } of state.buffered.splice(0)) callback?.(state.errored ?? destroyedError("write"));
  for (const callback of state.endCallbacks.splice(0)) callback(state.errored ?? destroyedError("end"));
}

function afterWrite(stream, requests, error) {
  const state = stream._writableState;
  if (state.needDrain && state.length === 0 && !state.ending && !state.destroyed && !error) {
    state.needDrain = false;
    stream.emit("drain");
  }
  state.pendingcb -= requests.length;
  for (const { callback } of requests) callback?.(error ?? null);
  if (error) fail(stream, error);
  else advance(stream);
}

function send(stream, requests) {
  const state = stream._writableState;
  let isSynchronous = true;
  const done = error => {
    state.writing = false;
    state.errored ??= error || null;
    for (const { size } of requests) state.length -= size;
    if (isSynchronous) return process.nextTick(afterWrite, stream, requests, error);
    sendQueued(stream);
    return afterWrite(stream, requests, error);
  };
  state.writing = true;
  if (requests.length > 1) stream._writev(requests, done);
  else stream._write(requests[0].chunk, requests[0].encoding, done);
  isSynchronous = false;
}

const isIdle = state => state.constructed && !state.writing && !state.errored && !state.destroyed;

function sendQueued(stream) {
  const state = stream._writableState;
  while (state.buffered.length > 0 && state.corked === 0 && isIdle(state))
    send(stream, stream._writev ? state.buffered.splice(0) : [state.buffered.shift()]);
}

function finish(stream) {
  const state = stream._writableState;
  if (state.errored || state.closeEmitted) return;
  state.finished = true;
  for (const callback of state.endCallbacks.splice(0)) callback(null);
  stream.emit("finish");
  destroyIfDone(stream);
}

// Does whatever has become possible.
function advance(stream) {
  const state = stream._writableState;
  sendQueued(stream);
  if (!state.ending || state.finalCalled || state.pendingcb > 0 || !isIdle(state)) return;
  state.finalCalled = true;
  const done = error => {
    if (error) return fail(stream, error);
    stream.emit("prefinish");
    return process.nextTick(finish, stream);
  };
  if (stream._final) callGuarded(stream, stream._final, [], done);
  else done();
}

function createRequest(state, chunk, encoding, callback) {
  if (chunk === null) throw coded(TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");
  if (state.objectMode) return { chunk, encoding, callback, size: 1 };
  if (typeof chunk !== "string" && !ArrayBuffer.isView(chunk))
    throw invalidType("chunk", "of type string or an instance of Buffer or Uint8Array", chunk);
  if (typeof chunk !== "string" || state.decodeStrings) [chunk, encoding] = [toChunk(chunk, encoding), "buffer"];
  return { chunk, encoding, callback, size: chunk.length };
}

function write(stream, chunk, encoding, callback) {
  const state = stream._writableState;
  const request = createRequest(state, chunk, encoding || state.defaultEncoding, callback);
  if (state.ending || state.destroyed) {
    const error = state.ending
      ? coded(Error, "ERR_STREAM_WRITE_AFTER_END", "write after end")
      : destroyedError("write");
    if (callback) process.nextTick(callback, error);
    if (!state.destroyed) fail(stream, error);
    return false;
  }
  state.pendingcb++;
  state.length += request.size;
  state.buffered.push(request);
  sendQueued(stream);
  const hasRoom = state.length < state.highWaterMark || state.length === 0;
  state.needDrain ||= !hasRoom;
  return hasRoom && !state.errored;
}

const methods = {
  get writable() {
    const state = this._writableState;
    return Boolean(state) && state.writable !== false && !state.destroyed && !state.errored && !state.ending;
  },
  set writable(value) {
    if (this._writableState) this._writableState.writable = Boolean(value);
  },

  _write(chunk, encoding, callback) {
    if (!this._writev) throw coded(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The _write() method is not implemented");
    this._writev([{ chunk, encoding }], callback);
  },
  write(chunk, encoding, callback) {
    if (typeof encoding === "function") return write(this, chunk, undefined, encoding);
    return write(this, chunk, encoding, typeof callback === "function" ? callback : undefined);
  },
  end(...values) {
    const state = this._writableState;
    const callback = values.find(value => typeof value === "function");
    const [chunk, encoding] = values.map(value => (value === callback ? undefined : value));
    if (chunk !== undefined && chunk !== null) write(this, chunk, encoding);
    if (callback && !state.finished && !state.destroyed) state.endCallbacks.push(callback);
    else if (callback) process.nextTick(callback, state.errored ?? destroyedError("end"));
    Object.assign(state, { corked: 0, ending: true, ended: true });
    advance(this);
    return this;
  },
  cork() {
    this._writableState.corked++;
  },
  uncork() {
    if (this._writableState.corked > 0) this._writableState.corked--;
    sendQueued(this);
  },
  setDefaultEncoding(encoding) {
    this._writableState.defaultEncoding = normalize(encoding);
    return this;
  },
};

exposeState(methods, "_writableState", {
  writableCorked: "corked",
  writableEnded: "ending",
  writableFinished: "finished",
  writableLength: "length",
  writableHighWaterMark: "highWaterMark",
  writableNeedDrain: "needDrain",
  writableObjectMode: "objectMode",
});
extend(Writable, Stream, lifeCycle);
extend(Writable, Stream, methods);

// A Duplex has only the methods, but counts as an instance.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(object) {
    return (
      Function.prototype[Symbol.hasInstance].call(this, object) ||
      (this === Writable && Boolean(object?._writableState))
    );
  },
});

module.exports = { Writable, methods };
