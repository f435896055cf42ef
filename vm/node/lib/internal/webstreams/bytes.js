// The controller of a readable stream of bytes, whose readers may bring their own buffers.
//
// Such a buffer waits as a target: `buffer`, its `capacity`, `start` and `size` say where the bytes go, `filled` how
// many have come, `least` how many must, and `View` what to make of them. Its `reader` is "own", "plain" or, once
// released, "none".
const { VIEWS } = require("internal/clone/kinds");
const { invalidValue } = require("internal/errors");
const { Controller } = require("internal/webstreams/controllers");
const { invalidState } = require("internal/webstreams/shared");

const take = buffer => buffer.transferToFixedLength();
const unitOf = target => target.View.BYTES_PER_ELEMENT ?? 1;
const viewOf = target => new target.View(take(target.buffer), target.start, target.filled / unitOf(target));

function checkAttached(buffer, name) {
  if (binding.isDetached(buffer)) throw invalidState(`${name} ArrayBuffer is detached`);
}

class ByteController extends Controller {
  #chunks = [];
  #targets = [];
  #request = null; // What `byobRequest` gives: the `controller` and the `view`, while it is valid.
  #automaticSize;
  queuedSize = 0;

  constructor(source, methods, highWaterMark, automaticSize) {
    super(source, methods, highWaterMark);
    this.#automaticSize = automaticSize;
  }

  get isEmpty() {
    return this.queuedSize === 0;
  }

  clearQueue() {
    this.#invalidateRequest();
    this.#targets = [];
    this.#chunks = [];
    this.queuedSize = 0;
  }

  get request() {
    const [target] = this.#targets;
    if (!this.#request && target) {
      const view = new Uint8Array(target.buffer, target.start + target.filled, target.size - target.filled);
      this.#request = { controller: this, view, face: undefined };
    }
    return this.#request;
  }

  #invalidateRequest() {
    if (this.#request) Object.assign(this.#request, { controller: undefined, view: null });
    this.#request = null;
  }

  onRelease() {
    this.#targets.splice(1);
    if (this.#targets.length > 0) this.#targets[0].reader = "none";
  }

  #queue(chunk) {
    this.#chunks.push(chunk);
    this.queuedSize += chunk.length;
  }

  #serveFromQueue(request) {
    const chunk = this.#chunks.shift();
    this.queuedSize -= chunk.length;
    this.onDrained();
    request.chunk(chunk);
  }

  serve(request) {
    if (!this.isEmpty) return this.#serveFromQueue(request);
    const size = this.#automaticSize;
    if (size !== undefined) {
      const buffer = new ArrayBuffer(size);
      this.#targets.push({
        buffer,
        capacity: size,
        start: 0,
        size,
        filled: 0,
        least: 1,
        View: Uint8Array,
        reader: "plain",
      });
    }
    this.source.reader.requests.push(request);
    return this.pullIfNeeded();
  }

  // `least` counts the view's elements.
  serveInto(view, least, request) {
    const View = VIEWS[binding.classOf(view)];
    const target = { start: view.byteOffset, size: view.byteLength, filled: 0, View, reader: "own" };
    target.capacity = view.buffer.byteLength;
    target.least = least * unitOf(target);
    try {
      target.buffer = take(view.buffer);
    } catch (error) {
      return request.error(error);
    }
    const isFirst = this.#targets.length === 0;
    if (isFirst && this.source.state === "closed") return request.close(viewOf(target));
    if (isFirst && !this.isEmpty) {
      if (this.#fill(target)) {
        const filled = viewOf(target);
        this.onDrained();
        return request.chunk(filled);
      }
      if (this.isCloseRequested) return request.error(this.#failForPartialElement());
    }
    this.#targets.push(target);
    this.source.reader.requests.push(request);
    return isFirst ? this.pullIfNeeded() : undefined;
  }

  #failForPartialElement() {
    const error = invalidState("Partial read");
    this.error(error);
    return error;
  }

  // Moves bytes from the queue, and says whether the target then has enough. If so, it gets only whole elements.
  #fill(target) {
    const most = Math.min(target.filled + this.queuedSize, target.size);
    const whole = most - (most % unitOf(target));
    const isReady = whole >= target.least;
    for (const end = isReady ? whole : most; target.filled < end;) {
      const [chunk] = this.#chunks;
      const count = Math.min(end - target.filled, chunk.length);
      binding.copyBytes(chunk, 0, count, target.buffer, target.start + target.filled);
      if (count === chunk.length) this.#chunks.shift();
      else this.#chunks[0] = chunk.subarray(count);
      this.queuedSize -= count;
      target.filled += count;
    }
    return isReady;
  }

  // Takes out the targets that the queue can satisfy. They are given back only after that, since that runs scripts.
  #fillTargets() {
    const ready = [];
    while (this.#targets.length > 0 && !this.isEmpty && this.#fill(this.#targets[0])) ready.push(this.#targets.shift());
    return ready;
  }

  #giveBack(targets) {
    for (const target of targets) this.source.fulfill(viewOf(target), this.source.state === "closed");
  }

  // Its last bytes go back to the queue.
  #requeue(target, count) {
    const end = target.start + target.filled;
    if (count > 0) this.#queue(new Uint8Array(target.buffer.slice(end - count, end)));
    target.filled -= count;
  }

  enqueue(view) {
    if (!this.isOpen) return;
    const { byteOffset, byteLength } = view;
    const chunk = new Uint8Array(take(view.buffer), byteOffset, byteLength);
    const [first] = this.#targets;
    if (first) {
      checkAttached(first.buffer, "Destination");
      this.#invalidateRequest();
      first.buffer = take(first.buffer);
      if (first.reader === "none") this.#requeue(this.#targets.shift(), first.filled);
    }
    const { reader } = this.source;
    if (reader && !reader.bringsBuffers) {
      while (reader.requests.length > 0 && !this.isEmpty) this.#serveFromQueue(reader.requests.shift());
    }
    if (reader?.requests.length > 0 && !reader.bringsBuffers) {
      this.#targets.shift();
      this.source.fulfill(chunk, false);
    } else {
      this.#queue(chunk);
      if (reader?.bringsBuffers) this.#giveBack(this.#fillTargets());
    }
    this.pullIfNeeded();
  }

  close() {
    if (!this.isOpen) return;
    this.isCloseRequested = !this.isEmpty;
    if (this.isCloseRequested) return;
    const [first] = this.#targets;
    if (first && first.filled % unitOf(first) !== 0) throw this.#failForPartialElement();
    this.finish();
  }

  // For sources of weft's own, which have nothing to say to a reader that is waiting with its buffer.
  closeAndRespond() {
    this.close();
    if (this.source.state === "closed" && this.#targets.length > 0) this.respond(0);
  }

  #checkCount(count, name, value) {
    if ((this.source.state === "closed") !== (count === 0)) throw invalidValue(name, value);
    const [target] = this.#targets;
    if (target.filled + count > target.size) throw invalidValue(name, value, undefined, RangeError);
  }

  respond(count) {
    this.#checkCount(count, "bytesWritten", count);
    this.#accept(this.#targets[0].buffer, count);
  }

  respondWith(view) {
    const [target] = this.#targets;
    if (target.start + target.filled !== view.byteOffset || target.capacity !== view.buffer.byteLength) {
      throw invalidValue("view", view, undefined, RangeError);
    }
    this.#checkCount(view.byteLength, "view", view);
    this.#accept(view.buffer, view.byteLength);
  }

  #accept(buffer, count) {
    const [target] = this.#targets;
    target.buffer = take(buffer);
    target.filled += count;
    this.#invalidateRequest();
    if (this.source.state === "closed") {
      if (target.reader === "none") this.#targets.shift();
      if (this.source.reader?.bringsBuffers) this.#giveBack(this.#targets.splice(0, this.source.requestCount));
    } else if (target.reader === "none") {
      this.#requeue(this.#targets.shift(), target.filled);
      this.#giveBack(this.#fillTargets());
    } else if (target.filled >= target.least) {
      this.#requeue(this.#targets.shift(), target.filled % unitOf(target));
      this.#giveBack([target, ...this.#fillTargets()]);
    }
    this.pullIfNeeded();
  }
}

module.exports = { ByteController, checkAttached };
