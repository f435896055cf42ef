// The standard streams of a worker, where they lead to its parent. Each chunk is a message, and null is the end.
const { Readable, Writable } = require("stream");

exports.sender = (control, type) =>
  new Writable({
    write(chunk, encoding, done) {
      control.send({ type, value: new Uint8Array(chunk) });
      done();
    },
    final(done) {
      if (type === "stdin") control.send({ type, value: null });
      done();
    },
  });

// It keeps the worker alive from when it is first read until its end.
exports.receiver = control => {
  const stream = new Readable({ read: () => control.setKeepsAlive(true) });
  return stream.once("end", () => control.setKeepsAlive(false));
};
