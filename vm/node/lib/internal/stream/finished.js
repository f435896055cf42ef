// stream.finished: calls back once, when a stream has ended, failed or closed too early.
const { abortError, checkSignal, checkType, invalidType } = require("internal/errors");
const { prematureClose } = require("internal/stream/state");
const status = require("internal/stream/status");

class Watch {
  #listeners = [];
  #signalListener;

  constructor(stream, options, callback) {
    this.stream = stream;
    this.callback = callback;
    this.watchesReading = options.readable ?? status.hasReadableSide(stream);
    this.watchesWriting = options.writable ?? status.hasWritableSide(stream);
    this.sawEnd = status.hasEnded(stream, true);
    this.sawFinish = status.hasFinished(stream, true);
    // If all of a stream is watched and it will close by itself, the callback waits for its resources to be freed.
    const state = stream._writableState ?? stream._readableState;
    this.awaitsClose =
      Boolean(state?.autoDestroy && state.emitClose && state.closed === false) &&
      this.watchesReading === status.hasReadableSide(stream) &&
      this.watchesWriting === status.hasWritableSide(stream);
  }

  listen(type, listener) {
    this.stream.on(type, listener);
    this.#listeners.push([type, listener]);
  }

  // The listeners stay, so that a late error is not thrown.
  report(...values) {
    const { callback } = this;
    this.callback = null;
    this.#signalListener?.[Symbol.dispose]();
    callback?.apply(this.stream, values);
  }

  stop() {
    this.callback = null;
    this.#signalListener?.[Symbol.dispose]();
    for (const [type, listener] of this.#listeners.splice(0)) this.stream.removeListener(type, listener);
  }

  obey(signal) {
    const abort = () => {
      const { callback } = this;
      this.stop();
      callback?.call(this.stream, abortError(signal));
    };
    if (signal.aborted) process.nextTick(abort);
    else this.#signalListener = require("events").addAbortListener(signal, abort);
  }

  // A stream that is destroyed by hand may never say "close".
  #onSideDone(isOtherSideWatched, isOtherSideOpen, isOtherSideDone) {
    if (this.stream.destroyed) this.awaitsClose = false;
    if (this.awaitsClose && (isOtherSideWatched || !isOtherSideOpen)) return;
    if (!isOtherSideWatched || isOtherSideDone) this.report();
  }
  onEnd() {
    this.sawEnd = true;
    this.#onSideDone(this.watchesWriting, this.stream.writable, this.sawFinish);
  }
  onFinish() {
    this.sawFinish = true;
    this.#onSideDone(this.watchesReading, this.stream.readable, this.sawEnd);
  }

  onClose() {
    const { stream } = this;
    const error = status.errorOf(stream);
    if (error) return this.report(error);
    const canEnd = status.hasReadableSide(stream) && typeof stream.pause === "function";
    const lacksEnd = this.watchesReading && canEnd && !this.sawEnd && !status.hasEnded(stream, true);
    const lacksFinish = this.watchesWriting && !this.sawFinish && !status.hasFinished(stream, true);
    return lacksEnd || lacksFinish ? this.report(prematureClose()) : this.report();
  }

  // Whether no event is to be expected any more.
  isOver() {
    const { stream, awaitsClose } = this;
    if (status.isClosed(stream)) return true;
    if (stream._writableState?.errorEmitted || stream._readableState?.errorEmitted) return !awaitsClose;
    if (!this.watchesReading && (!awaitsClose || status.isReadable(stream))) {
      // An HTTP message has no such state, but says whether all has gone.
      const state = stream._writableState;
      const isWriting = state ? state.pendingcb > 0 : stream.writableFinished === false && !stream.destroyed;
      if (!isWriting && (this.sawFinish || status.isWritable(stream) === false)) return true;
    }
    if (!this.watchesWriting && (!awaitsClose || status.isWritable(stream))) {
      return Boolean(this.sawEnd) || status.isReadable(stream) === false;
    }
    return false;
  }
}

function watchWebStream(stream, signal, callback) {
  const watch = new Watch(stream, {}, callback);
  const report = (...values) => process.nextTick(() => watch.report(...values));
  status
    .insideOfWebStream(stream)
    .whenEnded()
    .then(() => report(), report);
  if (signal) watch.obey(signal);
  return () => watch.stop();
}

// Returns a function that stops watching.
function finished(stream, options, callback) {
  if (arguments.length === 2) [options, callback] = [{}, options];
  options = checkType(options ?? {}, "options", "object");
  checkType(callback, "callback", "function");
  checkSignal(options.signal);
  if (!status.isStream(stream)) {
    if (status.insideOfWebStream(stream)) return watchWebStream(stream, options.signal, callback);
    throw invalidType("stream", "an instance of ReadableStream, WritableStream, or Stream", stream);
  }
  const watch = new Watch(stream, options, callback);
  if (watch.watchesWriting && !stream._writableState) {
    // The oldest streams have no "finish".
    for (const type of ["end", "close"]) watch.listen(type, () => stream.writable || watch.onFinish());
  }
  if (!watch.awaitsClose && typeof stream.aborted === "boolean") watch.listen("aborted", () => watch.onClose());
  watch.listen("end", () => watch.onEnd());
  watch.listen("finish", () => watch.onFinish());
  if (options.error !== false) watch.listen("error", error => watch.report(error));
  watch.listen("close", () => watch.onClose());
  if (watch.isOver()) process.nextTick(() => watch.onClose());
  if (options.signal && !status.isClosed(stream)) watch.obey(options.signal);
  return () => watch.stop();
}

function finishedAsPromise(stream, options) {
  const cleansUp = options?.cleanup && checkType(options.cleanup, "cleanup", "boolean");
  return new Promise((resolve, reject) => {
    const stop = finished(stream, options, error => {
      if (cleansUp) stop();
      if (error) reject(error);
      else resolve();
    });
  });
}

module.exports = { finished, finishedAsPromise };
