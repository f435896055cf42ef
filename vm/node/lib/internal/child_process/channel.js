// Messages between a parent and its child, framed on a socket as Node frames them.
const EventEmitter = require("events");
const { checkType, coded, invalidType, missingArguments } = require("internal/errors");
const { openPipe, Socket } = require("internal/net/socket");
const { callError } = require("internal/system");

const MESSAGE_TYPES = ["string", "object", "number", "boolean"];

// A line of JSON for each.
class JsonFormat {
  #partial = "";

  constructor(socket) {
    socket.setEncoding("utf8");
  }

  encode(message) {
    return `${JSON.stringify(message)}\n`;
  }

  decode(text) {
    const lines = text.split("\n");
    lines[0] = this.#partial + lines[0];
    this.#partial = lines.pop();
    return lines.map(line => JSON.parse(line));
  }
}

// A write that fails does not destroy it, since the other process may have sent messages before it went.
class ChannelSocket extends Socket {
  failure = null;
  passed = new WeakMap(); // For the bytes of a message, the handle whose descriptor goes with them.

  _write(chunk, encoding, callback) {
    const finish = error => {
      this.failure ??= error ?? null;
      callback();
    };
    const passed = this.passed.get(chunk);
    if (!passed || !this._handle) return super._write(chunk, encoding, finish);
    // The descriptor goes with the first byte. libuv cannot wait for room without writing that byte itself.
    const outcome = binding.writeChunks(this._handle.id, [chunk.subarray(0, 1), 0], passed.fd);
    if (outcome === 1) return super._write(chunk.subarray(1), encoding, finish);
    if (outcome < 0) return finish(callError(outcome, "write"));
    return setTimeout(() => this._write(chunk, encoding, callback), 1);
  }
}
ChannelSocket.prototype._writev = null;

// Node sends no more until it has heard that a handle has arrived.
function receiveHandle(target, socket, format, message) {
  const fd = binding.takeDescriptor(socket._handle?.id ?? 0);
  if (socket.writable) socket.write(format.encode({ cmd: "NODE_HANDLE_ACK" }));
  return fd < 0 ? undefined : require("internal/child_process/handles").unpack(target, message, fd);
}

// Each message comes in a tick of its own, so a listener that throws loses no other. They wait for a first listener.
function receiveMessages(target, socket, format) {
  const unheard = [];
  const deliver = (message, handle) => {
    const isInternal = typeof message?.cmd === "string" && /^NODE_./.test(message.cmd);
    if (isInternal && message.cmd === "NODE_HANDLE_ACK") return;
    if (isInternal) target.emit("internalMessage", message);
    else if (unheard.length > 0 || target.listenerCount("message") === 0) unheard.push([message, handle]);
    else target.emit("message", message, handle);
  };
  socket.on("data", chunk => {
    for (const message of format.decode(chunk)) {
      if (message?.cmd !== "NODE_HANDLE") process.nextTick(deliver, message);
      else process.nextTick(deliver, message.msg, receiveHandle(target, socket, format, message));
    }
  });
  target.on("newListener", name => {
    if (name !== "message" || unheard.length === 0) return;
    process.nextTick(() => {
      for (const [message, handle] of unheard.splice(0)) process.nextTick(deliver, message, handle);
    });
  });
}

// After the message come a handle, options and a callback, of which the last may come early.
function readSendArguments(message, rest) {
  const place = rest.findIndex(value => typeof value === "function");
  const [handle, options] = place < 0 ? rest : rest.slice(0, place);
  if (options !== undefined) checkType(options, "options", "object");
  if (message === undefined) throw missingArguments("message");
  if (!MESSAGE_TYPES.includes(typeof message)) {
    throw invalidType("message", "one of type string, object, number, or boolean", message);
  }
  return { given: handle, options, callback: rest[place] };
}

function sendWithHandle(target, socket, format, message, { given, options }, report) {
  const { fields, handle, release } = require("internal/child_process/handles").pack(target, given, options);
  if (!handle) return socket.write(format.encode(message), report);
  const bytes = Buffer.from(format.encode({ cmd: "NODE_HANDLE", ...fields, msg: message }));
  socket.passed.set(bytes, handle);
  return socket.write(bytes, error => {
    release?.();
    report(error);
  });
}

// Gives an emitter `channel`, `connected`, `send` and `disconnect`. The result is the socket.
exports.connect = (target, fd, serialization) => {
  const socket = new ChannelSocket({ handle: openPipe(fd, true), allowHalfOpen: true, writableHighWaterMark: 128 * 1024 });
  const format =
    serialization === "advanced"
      ? new (require("internal/child_process/advanced_format").AdvancedFormat)()
      : new JsonFormat(socket);
  receiveMessages(target, socket, format);

  const close = () => socket.destroy();
  socket.on("end", close).on("error", close);
  socket.on("close", () => {
    target.connected = false;
    target.channel = null;
    target.emit("disconnect");
  });

  target.channel = Object.assign(new EventEmitter(), {
    fd,
    ref: () => void socket.ref(),
    unref: () => void socket.unref(),
  });
  target.connected = true;

  target.send = (message, ...rest) => {
    const extras = readSendArguments(message, rest);
    const report = extras.callback ?? (error => error && target.emit("error", error));
    const finish = error => report(error ?? socket.failure);
    if (target.connected && extras.given) return sendWithHandle(target, socket, format, message, extras, finish);
    if (target.connected) return socket.write(format.encode(message), finish);
    process.nextTick(report, coded(Error, "ERR_IPC_CHANNEL_CLOSED", "Channel closed"));
    return false;
  };

  // What has been sent is written first.
  target.disconnect = () => {
    if (!target.connected) {
      target.emit("error", coded(Error, "ERR_IPC_DISCONNECTED", "IPC channel is already disconnected"));
      return;
    }
    target.connected = false;
    socket.write("", close);
  };
  return socket;
};
