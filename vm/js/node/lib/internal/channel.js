// Messages between a parent and a child, as Node sends them: a line of JSON each, on a socket.
const { DescriptorReader, SocketWriter } = require("internal/descriptor_streams");
const { coded, unsupported } = require("internal/errors");

// Gives an emitter `channel`, `connected`, `send` and `disconnect`.
exports.connect = (target, fd) => {
  const reader = new DescriptorReader(fd),
    writer = new SocketWriter(fd, { ownsDescriptor: false });
  let partial = "";
  const finish = () => {
    target.connected = false;
    writer.destroy();
    reader.destroy();
  };
  reader.setEncoding("utf8").on("data", text => {
    const lines = (partial + text).split("\n");
    partial = lines.pop();
    for (const line of lines) target.emit("message", JSON.parse(line));
  });
  reader.on("end", finish).on("error", finish);
  reader.on("close", () => target.emit("disconnect"));
  writer.on("error", () => {}); // The sender's callback has it.

  return Object.assign(target, {
    channel: reader,
    connected: true,
    disconnect() {
      target.connected = false;
      writer.end(finish);
    },
    send(message, ...rest) {
      const report =
        typeof rest.at(-1) === "function" ? rest.pop() : error => error && target.emit("error", error);
      if (rest[0]) throw unsupported("Sending a handle to another process");
      if (target.connected) return writer.write(`${JSON.stringify(message)}\n`, error => report(error ?? null));
      process.nextTick(report, coded(Error, "ERR_IPC_CHANNEL_CLOSED", "Channel closed"));
      return false;
    },
  });
};
