// What feeds a readable stream from its underlying source: the part that both kinds share, and the kind for any values.
const { promiseOf, SizedQueue } = require("internal/webstreams/shared");

// A subclass has `queuedSize` and `clearQueue`, and serves requests. `methods` are `start`, `pull` and `cancel`.
class Controller {
  isStarted = false;
  isPulling = false;
  pullsAgain = false;
  isCloseRequested = false;
  face = undefined;

  constructor(source, methods, highWaterMark) {
    this.source = source;
    this.methods = methods;
    this.highWaterMark = highWaterMark;
    source.controller = this;
  }

  // The underlying source is given the face, if there is one.
  start() {
    const onStart = () => {
      this.isStarted = true;
      this.pullIfNeeded();
    };
    Promise.resolve(this.methods.start?.(this.face ?? this)).then(onStart, error => this.error(error));
  }

  get isOpen() {
    return !this.isCloseRequested && this.source.state === "readable";
  }

  get desiredSize() {
    const { state } = this.source;
    return state === "errored" ? null : state === "closed" ? 0 : this.highWaterMark - this.queuedSize;
  }

  get wantsMore() {
    return this.isOpen && this.isStarted && (this.source.requestCount > 0 || this.desiredSize > 0);
  }

  pullIfNeeded() {
    if (!this.wantsMore) return;
    this.pullsAgain = this.isPulling;
    if (this.isPulling) return;
    this.isPulling = true;
    const onPulled = () => {
      this.isPulling = false;
      if (this.pullsAgain) this.pullIfNeeded();
    };
    promiseOf(this.methods.pull, this.face ?? this).then(onPulled, error => this.error(error));
  }

  // After a chunk has left the queue.
  onDrained() {
    if (this.isCloseRequested && this.isEmpty) this.finish();
    else this.pullIfNeeded();
  }

  finish() {
    this.methods = {};
    this.source.close();
  }

  error(error) {
    if (this.source.state !== "readable") return;
    this.clearQueue();
    this.methods = {};
    this.source.error(error);
  }

  cancel(reason) {
    this.clearQueue();
    const result = promiseOf(this.methods.cancel, reason);
    this.methods = {};
    return result;
  }

  onRelease() {}
}

class DefaultController extends Controller {
  #queue = new SizedQueue();
  #sizeOf;

  constructor(source, methods, { highWaterMark, size }) {
    super(source, methods, highWaterMark);
    this.#sizeOf = size;
  }

  get queuedSize() {
    return this.#queue.totalSize;
  }
  get isEmpty() {
    return this.#queue.isEmpty;
  }
  clearQueue() {
    this.#queue.clear();
  }

  serve(request) {
    if (this.isEmpty) {
      this.source.reader.requests.push(request);
      return this.pullIfNeeded();
    }
    const chunk = this.#queue.take();
    this.onDrained();
    return request.chunk(chunk);
  }

  enqueue(chunk) {
    if (!this.isOpen) return;
    try {
      if (this.source.requestCount > 0) this.source.fulfill(chunk, false);
      else this.#queue.add(chunk, this.#sizeOf(chunk));
    } catch (error) {
      this.error(error);
      throw error;
    }
    this.pullIfNeeded();
  }

  close() {
    if (!this.isOpen) return;
    this.isCloseRequested = true;
    if (this.isEmpty) this.finish();
  }
}

module.exports = { Controller, DefaultController };
