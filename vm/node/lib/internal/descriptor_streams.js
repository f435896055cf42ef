// Streams over descriptors that may have to be waited for: standard input, and the sockets to a child process.
const { Buffer } = require("buffer");
const { errno, poll } = require("internal/constants");
const { systemError } = require("internal/errors");
const { Duplex, Readable, Writable } = require("stream");

const CHUNK_SIZE = 65536;

class DescriptorReader extends Readable {
  #watch = 0;
  #keepsAlive = true;

  constructor(fd) {
    super({ highWaterMark: CHUNK_SIZE });
    this.fd = fd;
    // Standard input that is paused lets the program end, and leaves what is typed to others.
    if (fd === 0) this.on("pause", () => this.#stop());
  }

  ref() {
    return this.#setKeepsAlive(true);
  }
  unref() {
    return this.#setKeepsAlive(false);
  }

  // A child process is to read it.
  lend() {
    this.pause();
    if (this.fd > 2) binding.setBlocking(this.fd);
  }

  _read() {
    if (this.fd === 0 && this.isPaused() && this.listenerCount("readable") === 0) return this.#stop();
    this.#watch = binding.watch(this.fd, poll.READABLE, () => {
      const buffer = Buffer.allocUnsafe(CHUNK_SIZE),
        count = binding.read(this.fd, buffer, -1);
      if (count === -errno.EAGAIN || count === -errno.EINTR) this._read();
      else if (count < 0) this.destroy(systemError(count, "read"));
      else this.push(count > 0 ? Buffer.from(buffer.subarray(0, count)) : null);
    });
    return this.#setKeepsAlive(this.#keepsAlive);
  }

  _destroy(error, callback) {
    this.#stop();
    if (this.fd > 2) binding.close(this.fd);
    callback(error);
  }

  #stop() {
    binding.cancel(this.#watch);
    this._readableState.reading = false;
  }

  #setKeepsAlive(keepsAlive) {
    binding.setKeepsAlive(this.#watch, (this.#keepsAlive = keepsAlive));
    return this;
  }
}

class SocketWriter extends Writable {
  #ownsDescriptor;
  #watch = 0;

  constructor(fd, { ownsDescriptor = true } = {}) {
    super();
    this.fd = fd;
    this.#ownsDescriptor = ownsDescriptor;
  }

  lend() {
    binding.setBlocking(this.fd);
  }

  _write(chunk, encoding, callback) {
    const count = binding.send(this.fd, chunk);
    if (count === chunk.length) return callback();
    if (count < 0 && count !== -errno.EAGAIN) return callback(systemError(count, "write"));
    this.#watch = binding.watch(this.fd, poll.WRITABLE, () =>
      this._write(chunk.subarray(Math.max(count, 0)), encoding, callback),
    );
    return undefined;
  }

  _destroy(error, callback) {
    binding.cancel(this.#watch);
    if (this.#ownsDescriptor) binding.close(this.fd);
    callback(error);
  }
}

// For a child's descriptors beyond the standard three.
function createSocket(fd) {
  const reader = new DescriptorReader(fd),
    writer = new SocketWriter(fd, { ownsDescriptor: false });
  const socket = new Duplex({
    allowHalfOpen: false,
    read: () => reader.resume(),
    write: (chunk, encoding, callback) => writer.write(chunk, callback),
    final: callback => callback(void (reader.destroyed || binding.endSending(fd))),
    destroy(error, callback) {
      reader.destroy();
      callback(error);
    },
  });
  reader.on("data", chunk => socket.push(chunk) || reader.pause()).on("end", () => socket.push(null));
  reader.on("close", () => writer.destroy());
  for (const side of [reader, writer]) side.on("error", error => socket.destroy(error));
  return socket;
}

// Standard output and error go at once to the buffers that `console` and Lua write to.
class OutputWriter extends Writable {
  _isStdio = true;

  constructor(fd) {
    super({ decodeStrings: false, autoDestroy: false });
    this.fd = fd;
  }

  _write(chunk, encoding, callback) {
    binding.writeOutput(this.fd, Buffer.isBuffer(chunk) ? chunk : Buffer.from(chunk, encoding));
    if (this.isTTY) binding.flush();
    callback();
  }
}

module.exports = { createSocket, DescriptorReader, OutputWriter, SocketWriter };
