// A socket's option `onread`: what it reads goes into the script's own buffer, and never through the stream.
const { isUint8Array } = require("internal/encodings");
const { startReading } = require("internal/net/socket");

class FixedReader {
  #socket;
  #options;
  #buffer;
  #unread = []; // Null is the end.
  #isPaused = false;

  constructor(socket, options) {
    this.#socket = socket;
    this.#options = options;
    this.#renewBuffer();
  }

  #renewBuffer() {
    const { buffer } = this.#options;
    const next = typeof buffer === "function" ? buffer() : buffer;
    if (isUint8Array(next) && next.length > 0) this.#buffer = next;
    else this.#buffer ??= Buffer.alloc(1 << 16);
  }

  take(chunk) {
    this.#unread.push(chunk);
    this.#deliver();
  }

  #deliver() {
    while (!this.#isPaused && this.#unread.length > 0 && !this.#socket.destroyed) {
      const chunk = this.#unread.shift();
      if (chunk === null) {
        this.#socket.push(null);
        this.#socket.read(0);
        return;
      }
      const count = chunk.copy(this.#buffer);
      if (count < chunk.length) this.#unread.unshift(chunk.subarray(count));
      if (this.#options.callback.call(this.#socket, count, this.#buffer) === false) this.pause();
      this.#renewBuffer();
    }
  }

  pause() {
    this.#isPaused = true;
    this.#socket._handle?.readStop();
  }

  resume() {
    if (this.#isPaused) process.nextTick(() => this.#deliver());
    this.#isPaused = false;
    if (!this.#socket._readableState.ended) startReading(this.#socket);
  }
}

// Null unless the option has both of its parts.
exports.createReader = (socket, options) => {
  const hasBuffer = isUint8Array(options.buffer) || typeof options.buffer === "function";
  return hasBuffer && typeof options.callback === "function" ? new FixedReader(socket, options) : null;
};
