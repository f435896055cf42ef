// How a stream is constructed, fails and is destroyed. Both of its sides do these together.
const { abortError, checkGivenSignal, invalidType } = require("internal/errors");
const { once } = require("internal/objects");
const { Stream } = require("internal/stream/legacy");
const { repeatedCallback } = require("internal/stream/state");
const { isDestroyed, isSpent, insideOfWebStream, isStream } = require("internal/stream/status");

const pendingDestruction = Symbol("pendingDestruction"); // What `destroy` has put off until `_construct` is done.

const eitherState = stream => stream._writableState ?? stream._readableState;
const anySideHas = (stream, field) => Boolean(stream._writableState?.[field] || stream._readableState?.[field]);

function mark(stream, field, value = true) {
  if (stream._writableState) stream._writableState[field] = value;
  if (stream._readableState) stream._readableState[field] = value;
}

// Only the first is kept.
function noteError(stream, error) {
  if (!error) return;
  if (stream._writableState) stream._writableState.errored ||= error;
  if (stream._readableState) stream._readableState.errored ||= error;
}

// For a failure while another is being dealt with.
function combineErrors(later, earlier) {
  if (!later || !earlier || later === earlier) return later || earlier;
  if (Array.isArray(earlier.errors)) {
    earlier.errors.push(later);
    return earlier;
  }
  return Object.assign(new AggregateError([earlier, later], earlier.message), { code: earlier.code });
}

// Takes methods from the options. Reading and writing wait for `_construct`, after which `proceed` gets the stream.
function initialize(stream, options, methods, proceed) {
  if (options) {
    for (const name of methods) {
      if (typeof options[name] === "function") stream[`_${name}`] = options[name];
    }
  }
  Stream.call(stream, options);
  if (options?.signal) addAbortSignal(options.signal, stream);
  if (typeof stream._construct !== "function") return;
  mark(stream, "constructed", false);
  process.nextTick(construct, stream, proceed);
}

function construct(stream, proceed) {
  let isDone = false;
  function finish(error) {
    if (isDone) return fail(stream, error ?? repeatedCallback());
    isDone = true;
    mark(stream, "constructed");
    if (eitherState(stream).destroyed) stream[pendingDestruction]?.(error);
    else if (error) failSoon(stream, error);
    else proceed(stream);
  }
  try {
    stream._construct(error => process.nextTick(finish, error));
  } catch (error) {
    process.nextTick(finish, error);
  }
}

function emitError(stream, error) {
  if (anySideHas(stream, "errorEmitted")) return;
  mark(stream, "errorEmitted");
  stream.emit("error", error);
}

// Destroys the stream, or if it is not to destroy itself, says that the error must still be emitted.
function destroyOrNote(stream, error) {
  if (anySideHas(stream, "destroyed")) return false;
  if (anySideHas(stream, "autoDestroy")) {
    stream.destroy(error);
    return false;
  }
  noteError(stream, error);
  return Boolean(error);
}

function fail(stream, error) {
  if (destroyOrNote(stream, error)) emitError(stream, error);
}

// For a failure inside a call of the user's, who may add a listener afterwards.
function failSoon(stream, error) {
  if (destroyOrNote(stream, error)) process.nextTick(emitError, stream, error);
}

function announceClose(stream, error) {
  if (error) emitError(stream, error);
  mark(stream, "closeEmitted");
  if (anySideHas(stream, "emitClose")) stream.emit("close");
}

function close(stream, cause, callback) {
  const finish = once(error => {
    noteError(stream, error);
    mark(stream, "closed");
    if (typeof callback === "function") callback(error);
    process.nextTick(announceClose, stream, error);
  });
  try {
    stream._destroy(cause || null, finish);
  } catch (error) {
    finish(error);
  }
}

const lifeCycle = {
  get destroyed() {
    return (this._readableState?.destroyed ?? true) && (this._writableState?.destroyed ?? true) && !!eitherState(this);
  },
  set destroyed(value) {
    mark(this, "destroyed", value);
  },
  get closed() {
    return eitherState(this)?.closed ?? false;
  },
  get errored() {
    return (this._readableState ?? this._writableState)?.errored ?? null;
  },

  destroy(error, callback) {
    if (anySideHas(this, "destroyed")) {
      if (typeof callback === "function") callback();
      return this;
    }
    this._writableState?.abandon?.();
    noteError(this, error);
    mark(this, "destroyed");
    if (eitherState(this).constructed !== false) close(this, error, callback);
    else this[pendingDestruction] = later => close(this, combineErrors(later, error), callback);
    return this;
  },
  _destroy(error, callback) {
    callback(error);
  },
  // For a stream that is opened again, as a socket can be.
  _undestroy() {
    for (const field of ["closed", "closeEmitted", "destroyed", "errorEmitted"]) mark(this, field, false);
    mark(this, "constructed");
    mark(this, "errored", null);
    this._readableState?.restart();
    this._writableState?.restart();
  },

  [Symbol.for("nodejs.rejection")](error) {
    this.destroy(error);
  },
  async [Symbol.asyncDispose]() {
    const isComplete = this._readableState ? this.readableEnded : this.writableFinished;
    const cause = this.destroyed || isComplete ? null : abortError();
    this.destroy(cause);
    const error = await new Promise(resolve => require("internal/stream/finished").finished(this, resolve));
    if (error && error !== cause) throw error;
  },
};

// For any stream, however old its kind. To cut one short without a cause is to abort it.
function destroyStream(stream, error) {
  if (!stream || isDestroyed(stream)) return;
  if (!error && !isSpent(stream)) error = abortError();
  if (typeof stream.abort === "function" && typeof stream.setHeader === "function") stream.abort();
  else if (typeof stream.destroy === "function") stream.destroy(error);
  else if (typeof stream.close === "function") stream.close();
  else {
    stream.destroyed = true;
    process.nextTick(() => {
      if (error) stream.emit("error", error);
      stream.emit("close");
    });
  }
}

function addAbortSignal(signal, stream) {
  checkGivenSignal(signal, "signal");
  const inside = insideOfWebStream(stream);
  if (!inside && !isStream(stream))
    throw invalidType("stream", "an instance of ReadableStream, WritableStream, or Stream", stream);
  const abort = () => (inside ? inside.fail(abortError(signal)) : stream.destroy(abortError(signal)));
  if (signal.aborted) abort();
  else {
    const listening = require("events").addAbortListener(signal, abort);
    require("internal/stream/finished").finished(stream, listening[Symbol.dispose]);
  }
  return stream;
}

module.exports = { addAbortSignal, combineErrors, destroyStream, fail, failSoon, initialize, lifeCycle };
