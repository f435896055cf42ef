// Messages between a parent and a child, as Node sends them: a line of JSON each, on a socket.
const { DescriptorReader, SocketWriter } = require("internal/descriptor_streams");
const { coded, unsupported } = require("internal/errors");

// An advanced message is in base64, and only weft can read it.
const ADVANCED = {
  stringify: message => require("v8").serialize(message).toString("base64"),
  parse: line => require("v8").deserialize(Buffer.from(line, "base64")),
};

// Gives an emitter `channel`, `connected`, `send` and `disconnect`.
exports.connect = (target, fd, serialization) => {
  const format = serialization === "advanced" ? ADVANCED : JSON;
  const reader = new DescriptorReader(fd),
    writer = new SocketWriter(fd, { ownsDescriptor: false });
  let partial = "";
  const finish = () => {
    if (!reader.destroyed) process.nextTick(() => target.emit("disconnect"));
    target.connected = false;
    writer.destroy();
    reader.destroy();
  };
  reader.setEncoding("utf8").on("data", text => {
    const lines = (partial + text).split("\n");
    partial = lines.pop();
    for (const line of lines) target.emit("message", format.parse(line));
  });
  reader.on("end", finish).on("error", finish);
  writer.on("error", () => {}); // The sender's callback has it.

  return Object.assign(target, {
    channel: reader,
    connected: true,
    disconnect() {
      target.connected = false;
      writer.end(finish);
    },
    send(message, ...rest) {
      const report = typeof rest.at(-1) === "function" ? rest.pop() : error => error && target.emit("error", error);
      if (message === undefined) throw coded(TypeError, "ERR_MISSING_ARGS", 'The "message" argument must be specified');
      if (rest[0]) throw unsupported("Sending a handle to another process");
      if (target.connected) return writer.write(`${format.stringify(message)}\n`, error => report(error ?? null));
      process.nextTick(report, coded(Error, "ERR_IPC_CHANNEL_CLOSED", "Channel closed"));
      return false;
    },
  });
};
