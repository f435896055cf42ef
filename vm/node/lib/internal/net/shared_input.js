// Standard input, or a terminal. While it is paused it lets the program end, and leaves what is typed to others.
const { openPipe, Socket } = require("internal/net/socket");

class SharedInput extends Socket {
  constructor(fd, options) {
    super({ ...options, handle: openPipe(fd), manualStart: true, writable: false });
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

module.exports = { SharedInput };
