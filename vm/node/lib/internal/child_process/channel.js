// Messages between a parent and its child, framed on a socket as Node frames them.
const EventEmitter = require("events");
const { checkType, coded, invalidType, missingArguments, unsupported } = require("internal/errors");
const { Socket } = require("internal/socket");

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

  _write(chunk, encoding, callback) {
    super._write(chunk, encoding, error => {
      this.failure ??= error ?? null;
      callback();
    });
  }
}

// Each message comes in a tick of its own, so a listener that throws loses no other. They wait for a first listener.
function receiveMessages(target, socket, format) {
  const unheard = [];
  const deliver = message => {
    const isInternal = typeof message?.cmd === "string" && /^NODE_./.test(message.cmd);
    if (isInternal) target.emit("internalMessage", message);
    else if (unheard.length > 0 || target.listenerCount("message") === 0) unheard.push(message);
    else target.emit("message", message, undefined);
  };
  socket.on("data", chunk => {
    for (const message of format.decode(chunk)) process.nextTick(deliver, message);
  });
  target.on("newListener", name => {
    if (name !== "message" || unheard.length === 0) return;
    process.nextTick(() => {
      for (const message of unheard.splice(0)) process.nextTick(deliver, message);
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
  if (handle) throw unsupported("Sending a handle to another process");
  return rest[place];
}

// Gives an emitter `channel`, `connected`, `send` and `disconnect`. The result is the socket.
exports.connect = (target, fd, serialization) => {
  const socket = new ChannelSocket({ fd, allowHalfOpen: true, writableHighWaterMark: 128 * 1024 });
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
    const report = readSendArguments(message, rest) ?? (error => error && target.emit("error", error));
    if (target.connected) return socket.write(format.encode(message), error => report(error ?? socket.failure));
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
