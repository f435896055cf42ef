// What both sides of a stream share: being constructed, being destroyed, and being watched until the end.
//
// A side keeps its state in `_readableState` or `_writableState`, with the names of Node's fields, which packages read.
const EventEmitter = require("events");
const { abortError, coded } = require("internal/errors");
const { extend, once } = require("internal/objects");

const afterConstruction = Symbol("afterConstruction");

function Stream(options) {
  EventEmitter.call(this, options);
}

// For streams of the oldest kind, which only emit events.
extend(Stream, EventEmitter, {
  pipe(target, options) {
    const links = [
      [this, "data", chunk => target.write(chunk) === false && this.pause?.()],
      [target, "drain", () => this.resume?.()],
    ];
    if (options?.end !== false && !target._isStdio) links.push([this, "end", () => target.end()]);
    for (const [emitter, type, listener] of links) emitter.on(type, listener);
    target.once("close", () => links.forEach(([emitter, type, listener]) => emitter.removeListener(type, listener)));
    target.emit("pipe", this);
    return target;
  },
});

const sidesOf = stream => [stream._readableState, stream._writableState].filter(Boolean);
const mark = (stream, fields) => sidesOf(stream).forEach(side => Object.assign(side, fields));

function createState(options, side) {
  const objectMode = Boolean(options.objectMode || options[`${side}ObjectMode`]);
  return {
    objectMode,
    highWaterMark: options.highWaterMark ?? options[`${side}HighWaterMark`] ?? (objectMode ? 16 : 16384),
    length: 0,
    ended: false,
    constructed: true,
    destroyed: false,
    closed: false,
    closeEmitted: false,
    errored: null,
    errorEmitted: false,
    autoDestroy: options.autoDestroy !== false,
    emitClose: options.emitClose !== false,
  };
}

// Takes methods from the options. The side is held back until `_construct` has finished, and then given to `proceed`.
function initialize(stream, state, options, methods, proceed) {
  Stream.call(stream, options);
  for (const name of [...methods, "construct", "destroy"]) {
    if (typeof options[name] === "function") stream[`_${name}`] = options[name];
  }
  if (options.signal) addAbortSignal(options.signal, stream);
  if (!stream._construct) return;
  state.constructed = false;
  if (!stream[afterConstruction]) process.nextTick(construct, stream);
  (stream[afterConstruction] ??= []).push(proceed);
}

function construct(stream) {
  callGuarded(stream, stream._construct, [], error => {
    mark(stream, { constructed: true });
    if (error) fail(stream, error);
    for (const proceed of stream[afterConstruction].splice(0)) process.nextTick(proceed, stream);
  });
}

// For a method that reports to a callback, but may throw instead.
function callGuarded(stream, method, values, callback) {
  const report = once(callback);
  try {
    method.call(stream, ...values, report);
  } catch (error) {
    report(error);
  }
}

function emitError(stream, error) {
  if (sidesOf(stream).some(side => side.errorEmitted)) return;
  mark(stream, { errorEmitted: true });
  stream.emit("error", error);
}

function noteError(stream, error) {
  for (const side of sidesOf(stream)) side.errored ??= error ?? null;
}

function fail(stream, error) {
  if (sidesOf(stream)[0].autoDestroy) return void stream.destroy(error);
  noteError(stream, error);
  return process.nextTick(emitError, stream, error);
}

function destroyIfDone(stream) {
  const { _readableState: reading, _writableState: writing } = stream;
  const isDone = (!reading || reading.endEmitted) && (!writing || writing.finished);
  if (isDone && (reading ?? writing).autoDestroy) stream.destroy();
}

function close(stream, cause, callback) {
  callGuarded(stream, stream._destroy, [cause ?? null], error => {
    noteError(stream, error);
    mark(stream, { closed: true });
    callback?.(error);
    process.nextTick(() => {
      if (error) emitError(stream, error);
      mark(stream, { closeEmitted: true });
      if (sidesOf(stream)[0].emitClose) stream.emit("close");
    });
  });
}

const lifeCycle = {
  get destroyed() {
    return sidesOf(this)[0]?.destroyed ?? false;
  },
  set destroyed(destroyed) {
    mark(this, { destroyed });
  },
  get closed() {
    return sidesOf(this)[0]?.closed ?? false;
  },
  get errored() {
    return sidesOf(this)[0]?.errored ?? null;
  },

  _destroy(error, callback) {
    callback(error);
  },
  destroy(error, callback) {
    const [state] = sidesOf(this);
    if (state.destroyed) {
      callback?.();
      return this;
    }
    noteError(this, error);
    mark(this, { destroyed: true });
    this._writableState?.abandon();
    if (state.constructed) close(this, error, callback);
    else this[afterConstruction].push(() => close(this, error, callback));
    return this;
  },
};

function addAbortSignal(signal, stream) {
  const abort = () => stream.destroy(abortError(signal));
  if (signal.aborted) process.nextTick(abort);
  else signal.addEventListener("abort", abort);
  return stream;
}

// Returns a function that stops watching.
function finished(stream, options, callback) {
  if (typeof options === "function") [options, callback] = [{}, options];
  const { _readableState: reading, _writableState: writing } = stream;
  const [state] = sidesOf(stream),
    report = once(callback.bind(stream));
  let awaitsEnd = (options?.readable ?? Boolean(reading ?? stream.readable)) && !reading?.endEmitted;
  let awaitsFinish = (options?.writable ?? Boolean(writing ?? stream.writable)) && !writing?.finished;
  const willClose = () =>
    state?.autoDestroy &&
    state.emitClose &&
    !state.closeEmitted &&
    (!reading || reading.endEmitted) &&
    (!writing || writing.finished);
  const check = () => !awaitsEnd && !awaitsFinish && !willClose() && report();
  const premature = () => coded(Error, "ERR_STREAM_PREMATURE_CLOSE", "Premature close");
  const listeners = Object.entries({
    end: () => check((awaitsEnd = false)),
    finish: () => check((awaitsFinish = false)),
    error: report,
    close: () => report(state?.errored ?? (awaitsEnd || awaitsFinish ? premature() : undefined)),
  });
  for (const [type, listener] of listeners) stream.on(type, listener);
  if (state?.closed || state?.errorEmitted) process.nextTick(listeners.at(-1)[1]);
  else if (state) process.nextTick(check);
  options?.signal?.addEventListener("abort", () => report(abortError(options.signal)));
  return () => listeners.forEach(([type, listener]) => stream.removeListener(type, listener));
}

// Such as `readableLength` for the state's `length`.
function exposeState(prototype, stateName, fields) {
  for (const [name, field] of Object.entries(fields))
    Object.defineProperty(prototype, name, {
      get() {
        return this[stateName]?.[field];
      },
      configurable: true,
    });
}

function toChunk(data, encoding) {
  const { Buffer } = require("buffer");
  if (typeof data === "string") return Buffer.from(data, encoding);
  return data instanceof Buffer ? data : Buffer.from(data.buffer, data.byteOffset, data.byteLength);
}

module.exports = {
  addAbortSignal,
  callGuarded,
  createState,
  destroyIfDone,
  exposeState,
  fail,
  finished,
  initialize,
  lifeCycle,
  Stream,
  toChunk,
};
