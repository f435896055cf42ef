// https://streams.spec.whatwg.org/#readable-stream-pipe-to
const { addAbortListener } = require("events");
const { Deferred, ignore, invalidState } = require("internal/webstreams/shared");
const { Writer } = require("internal/webstreams/sink");
const { Reader } = require("internal/webstreams/source");

class Pipe {
  #lastWrite = Promise.resolve();
  #isStopping = false;
  #signalListener;
  done = new Deferred();

  constructor(source, sink, options) {
    this.source = source;
    this.sink = sink;
    this.options = options;
    this.reader = new Reader(source);
    this.writer = new Writer(sink);
    source.isDisturbed = true;
  }

  start() {
    const { source, sink, options } = this;
    const { signal } = options;
    if (signal?.aborted) return this.#onAbort(signal.reason);
    if (signal) this.#signalListener = addAbortListener(signal, () => this.#onAbort(signal.reason));
    const onSourceEnd = () => this.#stop(!options.preventClose && (() => this.#closeSink()));
    const onSourceError = error => this.#stop(!options.preventAbort && (() => sink.abort(error)), { error });
    const onSinkError = error => this.#stop(!options.preventCancel && (() => source.cancel(error)), { error });
    if (source.state === "errored") onSourceError(source.storedError);
    else if (sink.state === "errored") onSinkError(sink.storedError);
    else if (source.state === "closed") onSourceEnd();
    else if (sink.isClosing || sink.state === "closed")
      onSinkError(invalidState("Destination WritableStream is closed"));
    this.reader.closed.promise.then(onSourceEnd, onSourceError);
    this.writer.closed.promise.catch(onSinkError);
    return this.#step();
  }

  #closeSink() {
    const { sink } = this;
    if (sink.isClosing || sink.state === "closed") return undefined;
    return sink.state === "errored" ? Promise.reject(sink.storedError) : sink.close();
  }

  #onAbort(error) {
    const { source, sink, options } = this;
    const endBoth = () =>
      Promise.all([
        !options.preventAbort && sink.state === "writable" && sink.abort(error),
        !options.preventCancel && source.state === "readable" && source.cancel(error),
      ]);
    this.#stop(endBoth, { error });
  }

  // A chunk is written in a job of its own, or else `enqueue` would run the sink.
  #step() {
    const chunk = value => {
      this.#lastWrite = Promise.resolve().then(() => {
        const written = this.writer.sink && this.writer.write(value).catch(ignore);
        this.#step();
        return written;
      });
    };
    const read = () => this.#isStopping || this.reader.read({ chunk, close: ignore, error: ignore });
    if (!this.#isStopping) this.writer.ready.promise.then(read, ignore);
  }

  // What has been read is written first.
  async #stop(action, failure) {
    if (this.#isStopping) return;
    this.#isStopping = true;
    for (let awaited; this.sink.state === "writable" && !this.sink.isClosing && awaited !== this.#lastWrite;) {
      await (awaited = this.#lastWrite);
    }
    try {
      if (action) await action();
    } catch (error) {
      failure = { error };
    }
    this.writer.release();
    this.reader.release();
    this.#signalListener?.[Symbol.dispose]();
    if (failure) this.done.reject(failure.error);
    else this.done.resolve();
  }
}

exports.pipe = (source, sink, options) => {
  const pipe = new Pipe(source, sink, options);
  pipe.start();
  return pipe.done.promise;
};
