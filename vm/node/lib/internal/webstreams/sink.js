// The inside of a WritableStream, with its controller, and of its writer.
// The methods of the underlying sink are `start`, `write`, `close` and `abort`.
const { Deferred, invalidState, promiseOf, SizedQueue, StreamInside } = require("internal/webstreams/shared");

const CLOSE = Symbol("close"); // In the queue, after the last chunk.

class Sink extends StreamInside {
  state = "writable";
  writer = undefined;
  controller = { sink: this, face: undefined };
  hasBackpressure;

  #methods;
  #strategy;
  #queue = new SizedQueue();
  #isStarted = false;
  #writes = []; // A Deferred for each chunk that waits.
  #closing; // From the request to close until the sink has answered.
  #isBusy = false; // The sink is writing or closing.
  #aborting; // The `deferred`, the `reason`, and whether the stream `wasFailing` already.
  #aborter;

  constructor(methods, strategy) {
    super();
    this.#methods = methods;
    this.#strategy = strategy;
    this.hasBackpressure = strategy.highWaterMark <= 0;
  }

  start() {
    const after = proceed => result => {
      this.#isStarted = true;
      proceed(result);
    };
    Promise.resolve(this.#methods.start?.(this.controller.face)).then(
      after(() => this.#advance()),
      after(error => this.#onRejection(error)),
    );
  }

  get signal() {
    return (this.#aborter ??= new AbortController()).signal;
  }
  get isClosing() {
    return this.#closing !== undefined;
  }
  get isOver() {
    return this.state === "closed" || this.state === "errored";
  }
  get desiredSize() {
    if (this.state === "writable") return this.#strategy.highWaterMark - this.#queue.totalSize;
    return this.state === "closed" ? 0 : null;
  }

  sizeOf(chunk) {
    try {
      return this.#strategy.size(chunk);
    } catch (error) {
      this.fail(error);
      return 1;
    }
  }

  write(chunk, size) {
    if (this.state !== "errored" && (this.isClosing || this.state === "closed")) {
      return Promise.reject(invalidState("WritableStream is closed"));
    }
    if (this.state !== "writable") return Promise.reject(this.storedError);
    const deferred = new Deferred();
    this.#writes.push(deferred);
    try {
      this.#queue.add(chunk, size);
    } catch (error) {
      this.fail(error);
      return deferred.promise;
    }
    this.#updateBackpressure();
    this.#advance();
    return deferred.promise;
  }

  close() {
    if (this.isOver || this.isClosing) return Promise.reject(invalidState("WritableStream is closed"));
    const { promise } = (this.#closing = new Deferred());
    if (this.hasBackpressure && this.state === "writable") this.writer?.ready.resolve();
    this.#queue.add(CLOSE, 0);
    this.#advance();
    return promise;
  }

  abort(reason) {
    if (!this.isOver) (this.#aborter ??= new AbortController()).abort(reason);
    if (this.isOver) return Promise.resolve(); // A listener may have ended it.
    if (this.#aborting) return this.#aborting.deferred.promise;
    const deferred = new Deferred();
    this.#aborting = { deferred, reason, wasFailing: this.state === "erroring" };
    this.fail(reason, true);
    return deferred.promise;
  }

  fail(error, keepsMethods = false) {
    if (this.state !== "writable") return;
    if (!keepsMethods) this.#methods = {};
    this.state = "erroring";
    this.storedError = error;
    if (this.writer) this.writer.ready = this.writer.ready.rejectAnew(error);
    if (!this.#isBusy && this.#isStarted) this.#finishErroring();
  }

  #onRejection(error) {
    if (this.state === "writable") this.fail(error);
    else this.#finishErroring();
  }

  #finishErroring() {
    this.state = "errored";
    this.#queue.clear();
    for (const deferred of this.#writes.splice(0)) deferred.reject(this.storedError);
    const aborting = this.#aborting;
    this.#aborting = undefined;
    const tell = () => {
      this.#closing?.reject(this.storedError);
      this.#closing = undefined;
      this.writer?.closed.reject(this.storedError);
      this.ending?.reject(this.storedError);
    };
    if (!aborting || aborting.wasFailing) {
      aborting?.deferred.reject(this.storedError);
      return tell();
    }
    const result = promiseOf(this.#methods.abort, aborting.reason);
    this.#methods = {};
    return result.then(
      () => (aborting.deferred.resolve(), tell()),
      error => (aborting.deferred.reject(error), tell()),
    );
  }

  #updateBackpressure() {
    if (this.isClosing || this.state !== "writable") return;
    const hasBackpressure = this.desiredSize <= 0;
    if (this.writer && hasBackpressure !== this.hasBackpressure) {
      if (hasBackpressure) this.writer.ready = new Deferred(true);
      else this.writer.ready.resolve();
    }
    this.hasBackpressure = hasBackpressure;
  }

  #advance() {
    if (!this.#isStarted || this.#isBusy) return;
    if (this.state === "erroring") this.#finishErroring();
    else if (!this.#queue.isEmpty && this.#queue.peek() === CLOSE) this.#runClose();
    else if (!this.#queue.isEmpty) this.#runWrite();
  }

  #runWrite() {
    const deferred = this.#writes.shift();
    this.#isBusy = true;
    const onWritten = () => {
      deferred.resolve();
      this.#isBusy = false;
      this.#queue.take();
      this.#updateBackpressure();
      this.#advance();
    };
    promiseOf(this.#methods.write, this.#queue.peek(), this.controller.face).then(onWritten, error => {
      deferred.reject(error);
      this.#isBusy = false;
      this.#onRejection(error);
    });
  }

  #runClose() {
    this.#isBusy = true;
    this.#queue.take();
    const result = promiseOf(this.#methods.close);
    this.#methods = {};
    const settle = (verb, outcome) => {
      this.#closing[verb](outcome);
      this.#aborting?.deferred[verb](outcome);
      this.#closing = this.#aborting = undefined;
      this.#isBusy = false;
    };
    const onClosed = () => {
      settle("resolve");
      this.state = "closed";
      this.storedError = undefined;
      this.writer?.closed.resolve();
      this.ending?.resolve();
    };
    result.then(onClosed, error => {
      settle("reject", error);
      this.#onRejection(error);
    });
  }
}

class Writer {
  face = undefined;

  constructor(sink) {
    if (sink.writer) throw invalidState("WritableStream is locked");
    this.sink = sink;
    this.ready = new Deferred(true);
    this.closed = sink.deferEnd();
    if (sink.state.startsWith("error")) this.ready.reject(sink.storedError);
    else if (sink.state === "closed" || sink.isClosing || !sink.hasBackpressure) this.ready.resolve();
    sink.writer = this;
  }

  write(chunk) {
    const { sink } = this;
    const size = sink.sizeOf(chunk);
    return this.sink === sink ? sink.write(chunk, size) : Promise.reject(invalidState("Writer has been released"));
  }

  release() {
    const error = invalidState("Writer has been released");
    this.ready = this.ready.rejectAnew(error);
    this.closed = this.closed.rejectAnew(error);
    this.sink.writer = undefined;
    this.sink = undefined;
  }
}

module.exports = { Sink, Writer };
