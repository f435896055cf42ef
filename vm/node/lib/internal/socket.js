// A Duplex over one of libuv's streams: a pipe to a child process, standard input, or any connected socket.
const { Buffer } = require("buffer");
const { errno } = require("internal/constants");
const { callError } = require("internal/system");
const { Duplex } = require("stream");

// Only a socket can be closed in one direction, and only while it is connected.
const HARMLESS_TO_SHUTDOWN = [0, -errno.ENOTSOCK, -errno.ENOTCONN];

class Socket extends Duplex {
  #id;
  #interruptWrite = null;
  bytesRead = 0;
  bytesWritten = 0;

  // It takes over the descriptor. The other options are a Duplex's.
  constructor({ fd, ...options }) {
    super({ allowHalfOpen: false, ...options });
    this.#id = binding.openPipe(fd, chunk => this.#receive(chunk));
    if (this.#id < 0) throw callError(this.#id, "open");
    Object.defineProperty(this, "_handle", { value: { fd }, writable: true, configurable: true });
  }

  ref() {
    binding.setKeepsAlive(this.#id, true);
    return this;
  }

  unref() {
    binding.setKeepsAlive(this.#id, false);
    return this;
  }

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once("finish", this.destroy);
  }

  // Leaves what has not come yet in the system, for another process, until this is read again.
  _stopReading() {
    binding.setStreamReading(this.#id, false);
    this._readableState.reading = false;
  }

  _read() {
    const failure = binding.setStreamReading(this.#id, true);
    if (failure < 0) this.destroy(callError(failure, "read"));
  }

  _write(chunk, encoding, callback) {
    this.#send(chunk, callback);
  }

  _final(callback) {
    const finish = outcome => callback(HARMLESS_TO_SHUTDOWN.includes(outcome) ? null : callError(outcome, "shutdown"));
    const failure = binding.shutDownStream(this.#id, finish);
    if (failure < 0) finish(failure);
  }

  _destroy(error, callback) {
    this._handle = null;
    binding.cancel(this.#id);
    this.#interruptWrite?.(error ?? callError(-errno.ECANCELED, "write"));
    callback(error);
  }

  #send(bytes, callback) {
    const count = binding.writeStream(this.#id, bytes, more => {
      this.#interruptWrite = null;
      if (more < 0) return callback(callError(more, "write"));
      this.bytesWritten += more;
      return this.#send(bytes.subarray(count + more), callback);
    });
    if (count < 0) {
      callback(callError(count, "write"));
      return;
    }
    this.bytesWritten += count;
    if (count === bytes.length) callback();
    else this.#interruptWrite = callback;
  }

  #receive(chunk) {
    if (typeof chunk === "number") {
      this.destroy(callError(chunk, "read"));
    } else if (chunk === null) {
      this.push(null);
      this.read(0); // One that is empty ends even if nobody reads it.
    } else {
      this.bytesRead += chunk.byteLength;
      if (!this.push(Buffer.from(chunk))) binding.setStreamReading(this.#id, false);
    }
  }
}

// For standard input and terminals. While it is paused it lets the program end, and leaves what is typed to others.
class SharedInput extends Socket {
  constructor(fd, options) {
    super({ ...options, fd, writable: false });
    this.fd = fd;
    this.on("pause", () => this.#isResting() && this._stopReading());
  }

  _read() {
    if (this.#isResting()) this._stopReading();
    else super._read();
  }

  #isResting() {
    return this.readableFlowing === false && this.listenerCount("readable") === 0;
  }
}

module.exports = { SharedInput, Socket };
