// One of libuv's streams, as a net.Socket or a net.Server holds it in `_handle`. TLS has a handle with the same methods.
const { Buffer } = require("buffer");
const { errno } = require("internal/constants");
const { numberOf } = require("internal/encodings");

const PENDING = 1; // What `write` gives when it will call back.

const network = () => require("internal/net/binding");

// Buffers for what is left of a list, as `write` takes it, once so many bytes have gone.
function remainderOf(chunks, sentCount) {
  const buffers = [];
  for (let index = 0; index < chunks.length; index += 2) {
    const chunk = chunks[index];
    const bytes = typeof chunk === "string" ? binding.encode(chunk, chunks[index + 1], null) : chunk;
    if (sentCount < bytes.length) buffers.push(bytes.subarray(sentCount));
    sentCount = Math.max(sentCount - bytes.length, 0);
  }
  return buffers;
}

class StreamHandle {
  id = 0; // Until it is opened, and once it is closed.
  fd = -1;
  onread = null; // Is given a Buffer, null at the end, or a negative errno.
  onconnection = null; // Is given a negative errno, or 0 and a handle.
  reading = false;
  bytesRead = 0;
  bytesWritten = 0; // With those that wait,
  writeQueueSize = 0; // which are so many.
  #keepsAlive = true;
  #options = null; // That were set before it was opened.
  #waiting = null; // The callback of a write or a shutdown.

  // Each gives a handle, which has taken over the descriptor, or a negative errno.
  static ofPipe = (fd, carriesDescriptors = false) => StreamHandle.#of(binding.openPipe(fd, carriesDescriptors));
  static ofSocket = fd => StreamHandle.#of(network().openSocket(fd));
  static #of = id => (id < 0 ? id : new StreamHandle().#adopt(id));

  #adopt(id) {
    this.id = id;
    this.fd = binding.setHandleCallback(id, event => this.#receive(event));
    return this;
  }

  #receive(event) {
    if (this.onconnection !== null) {
      if (event < 0) this.onconnection(event);
      else this.onconnection(0, StreamHandle.#of(event));
    } else if (typeof event === "object" && event !== null) {
      this.bytesRead += event.byteLength;
      this.onread(Buffer.from(event));
    } else {
      this.reading = false;
      this.onread(event);
    }
  }

  // Makes a new socket, in place of any that it has. The family is 4 or 6, or 0 for a path.
  open(family) {
    this.abandon();
    const id = network().createSocket(family);
    if (id < 0) return id;
    this.#adopt(id);
    if (!this.#keepsAlive) this.unref();
    for (const [name, value] of this.#options ?? []) network().setSocketOption(id, name, value);
    return 0;
  }

  abandon() {
    binding.cancel(this.id);
    this.id = 0;
    this.fd = -1;
  }

  setOption(name, value) {
    if (this.id !== 0) return network().setSocketOption(this.id, name, value);
    (this.#options ??= new Map()).set(name, value);
    return 0;
  }

  setNoDelay(isOn) {
    return this.setOption("noDelay", isOn ? 1 : 0);
  }

  setKeepAlive(isOn, seconds) {
    if (isOn && seconds > 0) {
      this.setOption("keepAliveDelay", seconds);
      this.setOption("keepAliveInterval", 1);
      this.setOption("keepAliveCount", 10);
    }
    return this.setOption("keepAlive", isOn ? 1 : 0);
  }

  // Undefined for a pipe, and for a socket that has none yet.
  address(isOfPeer) {
    const found = require("internal/net/addresses").addressOf(this.id, isOfPeer);
    return typeof found === "number" ? undefined : found;
  }

  hasRef() {
    return this.#keepsAlive;
  }

  ref() {
    binding.setKeepsAlive(this.id, (this.#keepsAlive = true));
  }

  unref() {
    binding.setKeepsAlive(this.id, (this.#keepsAlive = false));
  }

  readStart() {
    this.reading = true;
    return binding.setStreamReading(this.id, true);
  }

  readStop() {
    this.reading = false;
    return binding.setStreamReading(this.id, false);
  }

  // `chunks` has a string or bytes, and then the number of its encoding, again and again. The result is 0 if all has
  // gone, a negative errno, or PENDING: then `done` gets one of the first two later.
  write(chunks, done) {
    const outcome = binding.writeChunks(this.id, chunks, -1);
    if (typeof outcome === "number") {
      if (outcome > 0) this.bytesWritten += outcome;
      return Math.min(outcome, 0);
    }
    const buffers = remainderOf(chunks, outcome[0]).reverse();
    this.writeQueueSize = buffers.reduce((total, bytes) => total + bytes.length, 0);
    this.bytesWritten += outcome[0] + this.writeQueueSize;
    return this.#send(buffers, done);
  }

  // From the last to the first.
  #send(buffers, done) {
    let waitsFor;
    const resume = more => {
      this.#waiting = null;
      if (more < 0) return done(more);
      this.writeQueueSize -= more;
      buffers.push(waitsFor.subarray(more));
      const outcome = this.#send(buffers, done);
      return outcome === PENDING ? undefined : done(outcome);
    };
    while (buffers.length > 0) {
      const bytes = buffers.pop();
      const count = binding.writeStream(this.id, bytes, resume);
      if (count < 0) return count;
      this.writeQueueSize -= count;
      if (count === bytes.length) continue;
      waitsFor = bytes.subarray(count);
      this.#waiting = done;
      return PENDING;
    }
    return 0;
  }

  shutdown(done) {
    return binding.shutDownStream(this.id, done);
  }

  reset(done) {
    network().resetWhenClosed(this.id);
    this.close(done);
  }

  close(done) {
    const interrupted = this.#waiting;
    const finish = () => {
      interrupted?.(-errno.ECANCELED);
      done?.();
    };
    if (binding.closeHandle(this.id, finish) < 0) setImmediate(finish);
    this.id = 0;
    this.fd = -1;
    this.#waiting = null;
  }
}

// An entry of the list that `write` takes.
const encodingOf = (chunk, encoding) => (typeof chunk === "string" && encoding !== "buffer" ? numberOf(encoding) : 0);

module.exports = { encodingOf, PENDING, remainderOf, StreamHandle };
