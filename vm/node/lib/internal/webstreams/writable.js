// WritableStream, its writer and its controller, as scripts see them.
const { illegalConstructor, invalidValue } = require("internal/errors");
const shared = require("internal/webstreams/shared");
const { Sink, Writer } = require("internal/webstreams/sink");

const { createBrand, defineStreamInterface, invalidState, promiseOf, readDictionary, readMethods, readStrategy } =
  shared;

const Sinks = createBrand("WritableStream");
const Writers = createBrand("WritableStreamDefaultWriter");
const Controllers = createBrand("WritableStreamDefaultController");

function open(face, methods, strategy) {
  const sink = new Sink(methods, strategy);
  Sinks.mark(face, sink);
  Controllers.mark(Object.create(WritableStreamDefaultController.prototype), sink.controller);
  sink.start();
  return sink;
}

function unlocked(face) {
  const sink = Sinks.of(face);
  if (sink.writer) throw invalidState("WritableStream is locked");
  return sink;
}

class WritableStream {
  constructor(sink = undefined, strategy = undefined) {
    sink = readDictionary(sink, "sink");
    if (sink.type !== undefined) throw invalidValue("type", sink.type, undefined, RangeError);
    open(this, readMethods(sink, "sink", "abort", "close", "start", "write"), readStrategy(strategy, 1));
  }

  get locked() {
    return Sinks.of(this).writer !== undefined;
  }
  abort(reason = undefined) {
    return promiseOf(() => unlocked(this).abort(reason));
  }
  close() {
    return promiseOf(() => unlocked(this).close());
  }
  getWriter() {
    return new WritableStreamDefaultWriter(Sinks.of(this).face);
  }
}

function attached(face) {
  const writer = Writers.of(face);
  if (!writer.sink) throw invalidState("Writer is not bound to a WritableStream");
  return writer;
}

class WritableStreamDefaultWriter {
  constructor(stream) {
    Writers.mark(this, new Writer(Sinks.check(stream, "stream")));
  }

  get closed() {
    return promiseOf(() => Writers.of(this).closed.promise);
  }
  get desiredSize() {
    return attached(this).sink.desiredSize;
  }
  get ready() {
    return promiseOf(() => Writers.of(this).ready.promise);
  }
  abort(reason = undefined) {
    return promiseOf(() => attached(this).sink.abort(reason));
  }
  close() {
    return promiseOf(() => attached(this).sink.close());
  }
  releaseLock() {
    if (Writers.of(this).sink) Writers.of(this).release();
  }
  write(chunk = undefined) {
    return promiseOf(() => attached(this).write(chunk));
  }
}

class WritableStreamDefaultController {
  constructor() {
    throw illegalConstructor();
  }

  get signal() {
    return Controllers.of(this).sink.signal;
  }
  error(reason = undefined) {
    Controllers.of(this).sink.fail(reason);
  }
}

defineStreamInterface(WritableStream, Sinks, ({ face, state }) => ({ locked: face.locked, state }));
defineStreamInterface(WritableStreamDefaultWriter, Writers, ({ sink, closed, ready }) => ({
  stream: sink?.face,
  close: closed.promise,
  ready: ready.promise,
  desiredSize: sink?.desiredSize,
}));
defineStreamInterface(WritableStreamDefaultController, Controllers, ({ sink }) => ({ stream: sink.face }));

// For a sink of weft's own.
const createSink = (methods, strategy) => open(Object.create(WritableStream.prototype), methods, strategy);

module.exports = { createSink, Sinks, WritableStream, WritableStreamDefaultController, WritableStreamDefaultWriter };
