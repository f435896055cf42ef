// The standard streams of a worker, where they lead to its parent. Each chunk is a message, and null is the end.
const { Readable, Writable } = require("stream");
const { systemError } = require("internal/errors");

const send = (control, type, chunk) => control.send({ type, value: chunk && new Uint8Array(chunk) });

exports.input = control =>
  new Writable({
    write: (chunk, encoding, done) => done(send(control, "stdin", chunk)),
    final: done => done(send(control, "stdin", null)),
  });

exports.output = (control, name, descriptor) =>
  new Writable({
    write(chunk, encoding, done) {
      if (binding.isOutputPiped(descriptor)) return done(send(control, name, chunk));
      const failure = binding.writeFully(descriptor, chunk);
      return done(failure === 0 ? null : systemError(failure, "write"));
    },
  });

// It keeps the worker alive from when it is first read until its end.
exports.receiver = control => {
  const stream = new Readable({ read: () => control.setKeepsAlive(true) });
  return stream.once("end", () => control.setKeepsAlive(false));
};
