// The standard streams of a worker, where they lead to its parent. The bytes wait in the queues of worker_streams.h.
const { Readable, Writable } = require("stream");
const { systemError } = require("internal/errors");

const END = new Uint8Array(0);

// The parent's `worker.stdin`. `add` takes each chunk, and then an empty one.
exports.createInputWriter = add =>
  new Writable({
    write: (chunk, encoding, done) => done(chunk.length > 0 ? add(chunk) : null),
    final: done => done(add(END)),
  });

// The worker's `process.stdout` or `process.stderr`.
exports.createOutput = descriptor =>
  new Writable({
    write(chunk, encoding, done) {
      if (binding.isPiped(descriptor)) return done(binding.sendOutput(descriptor, chunk));
      const failure = binding.writeFully(descriptor, chunk);
      return done(failure === 0 ? null : systemError(failure, "write"));
    },
  });

// The worker's `process.stdin`, which keeps it alive from when it is first read until its end. When there is nothing to
// take, the parent sends word of the next chunk, and `takeInput` must then be called.
exports.createInput = control => {
  let isHungry = false;
  function takeInput() {
    const bytes = isHungry ? binding.takeInput() : undefined;
    if (bytes === undefined) return;
    isHungry = false;
    stream.push(bytes.byteLength > 0 ? Buffer.from(bytes) : null);
  }
  const stream = new Readable({
    read() {
      control.setKeepsAlive(true);
      isHungry = true;
      takeInput();
    },
  });
  stream.once("end", () => control.setKeepsAlive(false));
  return { stream, takeInput };
};
