// Standard output and error, and terminals. A write has reached the descriptor by the time that it returns.
const { Buffer } = require("buffer");
const { errno } = require("internal/constants");
const { systemError } = require("internal/errors");
const { callError } = require("internal/system");
const { Writable } = require("stream");

class Output extends Writable {
  _isStdio = true;
  #hasLostLine = false;
  #isReporting = false;

  constructor(fd) {
    super({ decodeStrings: false });
    this.fd = fd;
    this._type = binding.descriptorKind(fd).replace("file", "fs");
  }

  // There is nothing to wait for.
  ref() {
    return this;
  }

  unref() {
    return this;
  }

  destroySoon() {
    return this.destroy();
  }

  _write(chunk, encoding, callback) {
    const isReady = typeof chunk !== "string" || encoding === "utf8";
    const failure = binding.writeFully(this.fd, isReady ? chunk : Buffer.from(chunk, encoding));
    if (failure === 0) return callback();
    if (this.#isUnheardClosure(failure)) binding.endForClosedPipe();
    return callback(this.#noteFailure(failure));
  }

  // A standard descriptor is never closed, so its stream comes back to life.
  _destroy(error, callback) {
    if (this.fd > 2) binding.closeDescriptor(this.fd);
    callback(error);
    if (this.fd <= 2) this._undestroy();
  }

  // A program that has only a last line to log does not die of a closed pipe.
  _reportConsoleFailure(failure) {
    if (this.#isUnheardClosure(failure)) {
      if (this.#hasLostLine) binding.endForClosedPipe();
      this.#hasLostLine = true;
    } else if (!this.#isReporting) {
      const error = this.#noteFailure(failure);
      this.#isReporting = true;
      process.nextTick(() => {
        this.#isReporting = false;
        this.emit("error", error);
      });
    }
  }

  #isUnheardClosure(failure) {
    return (
      failure === -errno.EPIPE &&
      this.listenerCount("error") === 0 &&
      !require("internal/process/events").takesUncaught()
    );
  }

  // The error is emitted in a tick. If the program exits before that, the host reports the loss.
  #noteFailure(failure) {
    if (failure !== -errno.EPIPE) {
      binding.setLostOutput(-failure);
      process.nextTick(binding.setLostOutput, 0);
    }
    return this._type === "fs" ? systemError(failure, "write") : callError(failure, "write");
  }
}

module.exports = { Output };
