// net.Socket: a Duplex over a handle. Pipes to children and standard input are these too, so what only a connection
// needs is loaded later.
const { Buffer } = require("buffer");
const { errno } = require("internal/constants");
const { checkInt32, checkNumber, checkType, coded, invalidValue } = require("internal/errors");
const { encodingOf, PENDING, StreamHandle } = require("internal/net/handle");
const { checkDuration, IdleTimer } = require("internal/net/idle_timer");
const { extend } = require("internal/objects");
const { Duplex } = require("internal/stream/duplex");
const { addMembers } = require("internal/stream/state");
const { callError } = require("internal/system");

const inner = Symbol("inner");
const { read, pause, resume, write } = Duplex.prototype;

// Only a socket can be closed in one direction, and only while it is connected.
const HARMLESS_TO_SHUTDOWN = [0, -errno.ENOTSOCK, -errno.ENOTCONN];

class SocketState {
  timer = null;
  queuedAtLastLook = 0; // A write that makes progress is no timeout.
  bytesRead = 0; // These two are of a handle that is gone.
  bytesWritten = 0;
  early = null; // Chunks that wait for the connection.
  noDelay = false;
  keepAlive = false;
  keepAliveSeconds = 0;
  keepsAlive = true;
  resets = false;
  wasEndedByPeer = false;
  reader = null; // For the option `onread`.
  divert = null; // Takes all that the handle reads, for TLS.
  local = undefined;
  peer = undefined;
}

const failureOf = (outcome, syscall) => (typeof outcome === "number" ? callError(outcome, syscall) : outcome);

function openDescriptor(fd) {
  const kind = binding.descriptorKind(checkInt32(fd, "fd", 0));
  if (kind !== "pipe") {
    throw coded(TypeError, "ERR_INVALID_FD_TYPE", `Unsupported fd type: ${kind === "tty" || kind === "file" ? kind.toUpperCase() : "UNKNOWN"}`);
  }
  return openPipe(fd);
}

function openPipe(fd, carriesDescriptors) {
  const handle = StreamHandle.ofPipe(fd, carriesDescriptors);
  if (typeof handle === "number") throw callError(handle, "open");
  return handle;
}

function readOptions(given) {
  for (const name of ["objectMode", "readableObjectMode", "writableObjectMode"]) {
    if (given?.[name]) throw invalidValue(`options.${name}`, given[name], "is not supported");
  }
  if (given?.keepAliveInitialDelay !== undefined) checkNumber(given.keepAliveInitialDelay, "options.keepAliveInitialDelay");
  const options = typeof given === "number" ? { fd: given } : { ...given };
  options.allowHalfOpen = Boolean(options.allowHalfOpen);
  options.emitClose = options.decodeStrings = false; // "close" waits for the handle, and has an argument.
  options.autoDestroy = true;
  return options;
}

function noteEnd() {
  this[inner].wasEndedByPeer = !this.allowHalfOpen;
}

function Socket(given) {
  if (!(this instanceof Socket)) return new Socket(given);
  const options = readOptions(given);
  const state = (this[inner] = new SocketState());
  this.connecting = false;
  this._hadError = false;
  this._handle = null;
  this._parent = null;
  this._host = null;
  this.server = null;
  this._server = null;
  state.noDelay = Boolean(options.noDelay);
  state.keepAlive = Boolean(options.keepAlive);
  state.keepAliveSeconds = Math.max(Math.trunc(options.keepAliveInitialDelay / 1000) || 0, 0);
  Duplex.call(this, options);
  this.on("end", noteEnd);
  if (options.onread) state.reader = require("internal/net/fixed_reader").createReader(this, options.onread);
  const handle = options.handle ?? (options.fd === undefined ? null : openDescriptor(options.fd));
  if (handle === null) return;
  attach(this, handle);
  if (options.readable === false) return;
  if (options.pauseOnCreate) this._readableState.flowing = false;
  else if (!options.manualStart) this.read(0);
}

function attach(socket, handle) {
  const state = socket[inner];
  socket._handle = handle;
  state.local = state.peer = undefined;
  handle.onread = event => receive(socket, state, event);
  if (!state.keepsAlive) handle.unref();
}

function receive(socket, state, event) {
  state.timer?.refresh();
  if (state.divert !== null) {
    state.divert(event);
  } else if (state.reader !== null && (event === null || event instanceof Buffer)) {
    state.reader.take(event);
  } else if (event === null) {
    socket.push(null);
    socket.read(0); // One that is empty ends even if nobody reads it.
  } else if (!(event instanceof Buffer)) {
    socket.destroy(failureOf(event, "read"));
  } else if (!socket.push(event)) {
    socket._handle?.readStop();
  }
}

function startReading(socket) {
  if (socket._handle === null || socket._handle.reading || socket.connecting) return;
  const failure = socket._handle.readStart();
  if (failure < 0) socket.destroy(callError(failure, "read"));
}

function send(socket, chunks, callback) {
  const state = socket[inner];
  if (socket.connecting) return sendWhenConnected(socket, chunks, callback);
  const handle = socket._handle;
  if (!handle) return callback(coded(Error, "ERR_SOCKET_CLOSED", "Socket is closed"));
  state.timer?.refresh();
  const outcome = handle.write(chunks, later => {
    state.timer?.refresh();
    callback(later === 0 ? null : failureOf(later, "write"));
  });
  if (outcome === PENDING) state.queuedAtLastLook = handle.writeQueueSize;
  else callback(outcome === 0 ? null : failureOf(outcome, "write"));
}

function sendWhenConnected(socket, chunks, callback) {
  const message = "Socket closed before the connection was established";
  const refuse = () => callback(coded(Error, "ERR_SOCKET_CLOSED_BEFORE_CONNECTION", message));
  socket[inner].early = chunks;
  socket.once("close", refuse);
  socket.once("connect", () => {
    socket.off("close", refuse);
    socket[inner].early = null;
    send(socket, chunks, callback);
  });
}

function addressOf(socket, side) {
  const state = socket[inner];
  if (side === "peer" && socket.connecting) return undefined;
  return (state[side] ??= socket._handle?.address(side === "peer"));
}

function sizeOf(chunks) {
  const buffers = require("internal/net/handle").remainderOf(chunks, 0);
  return buffers.reduce((total, bytes) => total + bytes.length, 0);
}

function listOf(requests) {
  const chunks = [];
  for (const { chunk, encoding } of requests) chunks.push(chunk, encodingOf(chunk, encoding));
  return chunks;
}

function resetNow(socket) {
  socket[inner].resets = true;
  socket.destroy();
}

extend(Socket, Duplex, {
  connect(...values) {
    return require("internal/net/connect").connect(this, values);
  },

  address() {
    return addressOf(this, "local") ?? {};
  },

  setTimeout(milliseconds, callback) {
    if (this.destroyed) return this;
    this.timeout = milliseconds;
    const duration = checkDuration(milliseconds, "msecs");
    if (callback !== undefined) checkType(callback, "callback", "function");
    if (duration > 0) this[inner].timer ??= new IdleTimer(this);
    this[inner].timer?.set(duration);
    if (callback !== undefined) this[duration === 0 ? "removeListener" : "once"]("timeout", callback);
    return this;
  },
  _unrefTimer() {
    this[inner].timer?.refresh();
  },
  _onTimeout() {
    const state = this[inner];
    const queued = this._handle?.writeQueueSize ?? 0;
    if (queued === 0 || queued === state.queuedAtLastLook) return void this.emit("timeout");
    state.queuedAtLastLook = queued;
    state.timer.refresh();
  },

  setNoDelay(isOn = true) {
    const state = this[inner];
    if (state.noDelay !== Boolean(isOn)) this._handle?.setNoDelay?.(Boolean(isOn));
    state.noDelay = Boolean(isOn);
    return this;
  },
  setKeepAlive(isOn, milliseconds) {
    const state = this[inner];
    const seconds = Math.trunc(milliseconds / 1000) || 0;
    const changes = state.keepAlive !== Boolean(isOn) || (isOn && state.keepAliveSeconds !== seconds);
    if (changes) this._handle?.setKeepAlive?.(Boolean(isOn), seconds);
    state.keepAlive = Boolean(isOn);
    state.keepAliveSeconds = seconds;
    return this;
  },

  ref() {
    this[inner].keepsAlive = true;
    this._handle?.ref();
    return this;
  },
  unref() {
    this[inner].keepsAlive = false;
    this._handle?.unref();
    return this;
  },

  read(size) {
    this[inner].reader?.resume();
    return read.call(this, size);
  },
  pause() {
    this[inner].reader?.pause();
    return pause.call(this);
  },
  resume() {
    this[inner].reader?.resume();
    return resume.call(this);
  },
  // While it is connecting, this waits for `startReading`.
  _read() {
    if (this[inner].reader === null) startReading(this);
  },
  // Leaves what has not come yet in the system, for another process, until this is read again.
  _stopReading() {
    this._handle?.readStop();
    this._readableState.reading = false;
  },

  write(chunk, encoding, callback) {
    if (!this[inner].wasEndedByPeer || !this.writableEnded) return write.call(this, chunk, encoding, callback);
    const error = coded(Error, "EPIPE", "This socket has been ended by the other party");
    const report = typeof encoding === "function" ? encoding : callback;
    if (typeof report === "function") process.nextTick(report, error);
    this.destroy(error);
    return false;
  },
  _write(chunk, encoding, callback) {
    send(this, [chunk, encodingOf(chunk, encoding)], callback);
  },
  _writev(requests, callback) {
    send(this, listOf(requests), callback);
  },
  _final(callback) {
    if (this.connecting) return void this.once("connect", () => this._final(callback));
    if (!this._handle) return callback();
    const finish = outcome => callback(HARMLESS_TO_SHUTDOWN.includes(outcome) ? null : failureOf(outcome, "shutdown"));
    const failure = this._handle.shutdown(finish);
    if (failure < 0) finish(failure);
  },

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once("finish", this.destroy);
  },
  resetAndDestroy() {
    if (!this._handle) return this.destroy(coded(Error, "ERR_SOCKET_CLOSED", "Socket is closed"));
    const isTcp = this.connecting ? this._host !== null : this._handle.address(false) !== undefined;
    if (!isTcp || !this._handle.reset) throw coded(TypeError, "ERR_INVALID_HANDLE_TYPE", "This handle type cannot be sent");
    if (this.connecting) this.once("connect", () => resetNow(this));
    else resetNow(this);
    return this;
  },
  _destroy(error, callback) {
    const state = this[inner];
    const handle = this._handle;
    const announce = () => this.emit("close", Boolean(error));
    this.connecting = false;
    state.timer?.stop();
    if (handle) {
      state.bytesRead = handle.bytesRead;
      state.bytesWritten = handle.bytesWritten;
      state.local = undefined;
      this._handle = null;
      handle[state.resets ? "reset" : "close"](announce);
      state.resets = false;
    }
    callback(error);
    if (!handle) process.nextTick(announce);
    this._server?._forgetConnection?.();
  },
});

addMembers(Socket.prototype, {
  get _connecting() {
    return this.connecting;
  },
  get pending() {
    return !this._handle || this.connecting;
  },
  get readyState() {
    if (this.connecting) return "opening";
    if (this.readable) return this.writable ? "open" : "readOnly";
    return this.writable ? "writeOnly" : "closed";
  },
  get bufferSize() {
    return this._handle ? this.writableLength : undefined;
  },
  get bytesRead() {
    return this._handle ? this._handle.bytesRead : this[inner]?.bytesRead;
  },
  get bytesWritten() {
    const state = this[inner];
    if (state === undefined) return undefined;
    const waiting = sizeOf(listOf(this.writableBuffer)) + sizeOf(state.early ?? []);
    return (this._handle ?? state).bytesWritten + waiting;
  },
});
for (const [prefix, side] of [["local", "local"], ["remote", "peer"]]) {
  for (const field of ["Address", "Port", "Family"]) {
    const key = field.toLowerCase();
    function get() {
      return this[inner] && addressOf(this, side)?.[key];
    }
    Object.defineProperty(Socket.prototype, prefix + field, { get, enumerable: true, configurable: true });
  }
}

module.exports = { attach, inner, openPipe, Socket, startReading };
