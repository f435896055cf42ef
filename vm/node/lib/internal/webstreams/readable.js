// ReadableStream, its readers and its controllers, as scripts see them.
const { checkView } = require("internal/encodings");
const { checkSignal, coded, illegalConstructor, invalidThis, invalidValue, outOfRange } = require("internal/errors");
const { defineMembers } = require("internal/objects");
const { isObject } = require("internal/web_interface");
const { ByteController, checkAttached } = require("internal/webstreams/bytes");
const { DefaultController } = require("internal/webstreams/controllers");
const shared = require("internal/webstreams/shared");
const { promiseResult, Reader, Source } = require("internal/webstreams/source");

const { countOne, createBrand, defineStreamInterface, ignore, invalidState, promiseOf } = shared;
const { readDictionary, readMethods, readStrategy } = shared;

const Sources = createBrand("ReadableStream");
const Readers = createBrand("ReadableStreamDefaultReader");
const ByobReaders = createBrand("ReadableStreamBYOBReader");
const Controllers = createBrand("ReadableStreamDefaultController");
const ByteControllers = createBrand("ReadableByteStreamController");
const Requests = createBrand("ReadableStreamBYOBRequest");
const Iterations = createBrand("ReadableStreamAsyncIterator");

const isOfBytes = source => source.controller instanceof ByteController;

function unlocked(source) {
  if (source.reader) throw invalidState("ReadableStream is locked");
  return source;
}

function startPipe(source, destination, name, options) {
  const sink = require("internal/webstreams/writable").Sinks.check(destination, name);
  const { preventAbort, preventCancel, preventClose, signal } = readDictionary(options, "options");
  checkSignal(signal);
  if (source.reader) throw invalidState("The ReadableStream is locked");
  if (sink.writer) throw invalidState("The WritableStream is locked");
  return require("internal/webstreams/pipe").pipe(source, sink, { preventAbort, preventCancel, preventClose, signal });
}

function fromIterable(iterable) {
  const isAsync = typeof iterable?.[Symbol.asyncIterator] === "function";
  if (!isAsync && typeof iterable?.[Symbol.iterator] !== "function") {
    throw coded(TypeError, "ERR_ARG_NOT_ITERABLE", `${binding.inspect(iterable, {})} must be iterable`);
  }
  const checked = (value, what) => {
    if (!isObject(value)) throw invalidState(`The ${what} must be an object`);
    return value;
  };
  const iterator = checked(iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator](), "iterator");
  const { next } = iterator;
  async function pull(controller) {
    const result = checked(await Reflect.apply(next, iterator, []), "result of the iterator's next method");
    if (result.done) controller.close();
    else controller.enqueue(isAsync ? result.value : await result.value);
  }
  async function cancel(reason) {
    const stop = iterator.return ?? undefined;
    if (stop !== undefined)
      checked(await Reflect.apply(stop, iterator, [reason]), "result of the iterator's return method");
  }
  return createSource({ pull, cancel }, { highWaterMark: 0, size: countOne }).face;
}

class ReadableStream {
  constructor(underlying = undefined, strategy = undefined) {
    underlying = readDictionary(underlying, "source");
    const { autoAllocateChunkSize: chunkSize, type } = underlying;
    const methods = readMethods(underlying, "source", "cancel", "pull", "start");
    const source = new Source();
    Sources.mark(this, source);
    if (type === undefined) {
      const controller = new DefaultController(source, methods, readStrategy(strategy, 1));
      Controllers.mark(Object.create(ReadableStreamDefaultController.prototype), controller);
    } else {
      if (`${type}` !== "bytes") throw invalidValue("source.type", type);
      if (strategy?.size !== undefined) throw invalidValue("strategy.size", strategy.size, undefined, RangeError);
      if (chunkSize !== undefined && !(chunkSize >= 1 && chunkSize <= Number.MAX_SAFE_INTEGER)) {
        throw invalidValue("source.autoAllocateChunkSize", chunkSize);
      }
      const { highWaterMark } = readStrategy(strategy, 0);
      const controller = new ByteController(source, methods, highWaterMark, chunkSize && Math.trunc(chunkSize));
      ByteControllers.mark(Object.create(ReadableByteStreamController.prototype), controller);
    }
    source.controller.start();
  }

  static from(iterable) {
    return fromIterable(iterable);
  }

  get locked() {
    return Sources.of(this).reader !== undefined;
  }

  cancel(reason = undefined) {
    return promiseOf(() => unlocked(Sources.of(this)).cancel(reason));
  }

  getReader(options = undefined) {
    const { face } = Sources.of(this);
    const { mode } = readDictionary(options, "options");
    if (mode === undefined) return new ReadableStreamDefaultReader(face);
    if (`${mode}` !== "byob") throw invalidValue("options.mode", mode);
    return new ReadableStreamBYOBReader(face);
  }

  pipeThrough(transform, options = undefined) {
    const source = Sources.of(this);
    const readable = Sources.check(transform?.readable, "transform.readable").face;
    startPipe(source, transform.writable, "transform.writable", options).catch(ignore);
    return readable;
  }

  pipeTo(destination, options = undefined) {
    return promiseOf(() => startPipe(Sources.of(this), destination, "destination", options));
  }

  tee() {
    return require("internal/webstreams/tee").tee(Sources.of(this), isOfBytes(Sources.of(this)));
  }

  values(options = undefined) {
    const source = Sources.of(this);
    const { preventCancel } = readDictionary(options, "options");
    return Iterations.mark(Object.create(iteratorPrototype), new Iteration(new Reader(source), preventCancel));
  }
}

// Its steps take turns, and the last one releases the reader.
class Iteration {
  #latest;

  constructor(reader, preventsCancel) {
    this.reader = reader;
    this.preventsCancel = preventsCancel;
  }

  inTurn(step) {
    return (this.#latest = this.#latest ? this.#latest.then(step, step) : step());
  }

  next() {
    const { reader } = this;
    if (!reader.source) return Promise.resolve({ done: true, value: undefined });
    const releasing = report => outcome => {
      reader.release();
      report(outcome);
    };
    return promiseResult(({ chunk, close, error }) =>
      reader.read({ chunk, close: releasing(close), error: releasing(error) }),
    );
  }

  async stop(value) {
    const { reader } = this;
    const cancelled = !this.preventsCancel && reader.source?.cancel(value);
    if (reader.source) reader.release();
    await cancelled;
    return { done: true, value };
  }
}

const iteratorPrototype = {
  __proto__: Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype),
  next() {
    const iteration = Iterations.find(this);
    return iteration?.inTurn(() => iteration.next()) ?? Promise.reject(invalidThis("ReadableStreamAsyncIterator"));
  },
  return(value) {
    const iteration = Iterations.find(this);
    return iteration?.inTurn(() => iteration.stop(value)) ?? Promise.reject(invalidThis("ReadableStreamAsyncIterator"));
  },
};

function attached(reader) {
  if (!reader.source) throw invalidState("The reader is not attached to a stream");
  return reader;
}

class ReadableStreamDefaultReader {
  constructor(stream) {
    Readers.mark(this, new Reader(Sources.check(stream, "stream")));
  }

  read() {
    return promiseResult(request => attached(Readers.of(this)).read(request));
  }
}

class ReadableStreamBYOBReader {
  constructor(stream) {
    const source = unlocked(Sources.check(stream, "stream"));
    if (!isOfBytes(source)) throw invalidValue("stream", stream, "must be a byte stream");
    ByobReaders.mark(this, new Reader(source, true));
  }

  read(view, options = undefined) {
    return promiseResult(request => {
      const reader = ByobReaders.of(this);
      checkView(view, "view");
      const { min = 1 } = readDictionary(options, "options");
      if (binding.isDetached(view.buffer) || view.byteLength === 0) {
        throw invalidState("View or Viewed ArrayBuffer is zero-length or detached");
      }
      if (!(min >= 1)) throw invalidValue("options.min", min, "must be greater than 0");
      if (min > (view.length ?? view.byteLength)) throw outOfRange("options.min", "<= the view's length", min);
      attached(reader).readInto(view, Math.trunc(min), request);
    });
  }
}

const readerMembers = Brand => ({
  releaseLock() {
    if (Brand.of(this).source) Brand.of(this).release();
  },
  get closed() {
    return promiseOf(() => Brand.of(this).closed.promise);
  },
  cancel(reason = undefined) {
    return promiseOf(() => attached(Brand.of(this)).source.cancel(reason));
  },
});

function opened(controller) {
  if (!controller.isOpen) throw invalidState("Controller is already closed");
  return controller;
}

const controllerMembers = Brand => ({
  get desiredSize() {
    return Brand.of(this).desiredSize;
  },
  close() {
    opened(Brand.of(this)).close();
  },
  error(error = undefined) {
    Brand.of(this).error(error);
  },
});

class ReadableStreamDefaultController {
  constructor() {
    throw illegalConstructor();
  }

  enqueue(chunk = undefined) {
    opened(Controllers.of(this)).enqueue(chunk);
  }
}

class ReadableByteStreamController {
  constructor() {
    throw illegalConstructor();
  }

  get byobRequest() {
    const { request } = ByteControllers.of(this);
    return request && (request.face ?? Requests.mark(Object.create(ReadableStreamBYOBRequest.prototype), request));
  }

  enqueue(chunk) {
    const controller = ByteControllers.of(this);
    if (binding.isDetached(checkView(chunk, "chunk").buffer) || chunk.byteLength === 0) {
      throw invalidState("chunk ArrayBuffer is zero-length or detached");
    }
    opened(controller).enqueue(chunk);
  }
}

function controllerOf(request) {
  if (!request.controller) throw invalidState("This BYOB request has been invalidated");
  return request.controller;
}

class ReadableStreamBYOBRequest {
  constructor() {
    throw illegalConstructor();
  }

  get view() {
    return Requests.of(this).view;
  }

  respond(count) {
    const controller = controllerOf(Requests.of(this));
    checkAttached(Requests.of(this).view.buffer, "Viewed");
    if (!(count >= 0)) throw invalidValue("bytesWritten", count);
    controller.respond(Math.trunc(count));
  }

  respondWithNewView(view) {
    const controller = controllerOf(Requests.of(this));
    checkAttached(checkView(view, "view").buffer, "Viewed");
    controller.respondWith(view);
  }
}

const describeReader = ({ source, requests, closed }) => ({
  stream: source?.face,
  readRequests: requests.length,
  close: closed.promise,
});

for (const [Class, Brand, membersFor, describe] of [
  [ReadableStreamDefaultReader, Readers, readerMembers, describeReader],
  [ReadableStreamBYOBReader, ByobReaders, readerMembers, describeReader],
  [ReadableStreamDefaultController, Controllers, controllerMembers],
  [ReadableByteStreamController, ByteControllers, controllerMembers],
]) {
  defineMembers(Class.prototype, membersFor(Brand));
  defineStreamInterface(Class, Brand, describe);
}
defineStreamInterface(ReadableStreamBYOBRequest, Requests, ({ view, controller }) => ({
  view,
  controller: controller?.face,
}));
defineStreamInterface(ReadableStream, Sources, source => ({
  locked: source.face.locked,
  state: source.state,
  supportsBYOB: isOfBytes(source),
}));
const { values } = ReadableStream.prototype;
Object.defineProperty(ReadableStream.prototype, Symbol.asyncIterator, {
  value: values,
  writable: true,
  configurable: true,
});

// These two are for sources of weft's own, whose methods are given the controller itself, and not its face.

function createSource(methods, strategy = { highWaterMark: 1, size: countOne }) {
  const source = new Source();
  Sources.mark(Object.create(ReadableStream.prototype), source);
  new DefaultController(source, methods, strategy).start();
  return source;
}

function createByteSource(methods, highWaterMark = 0) {
  const source = new Source();
  Sources.mark(Object.create(ReadableStream.prototype), source);
  new ByteController(source, methods, highWaterMark).start();
  return source;
}

// A stream of the chunks that an iterator gives, asked for one at a time. It takes their memory.
function streamOfBytes(iterator) {
  async function pull(controller) {
    let step;
    do step = await iterator.next();
    while (!step.done && step.value.byteLength === 0);
    if (step.done) controller.closeAndRespond();
    else controller.enqueue(step.value);
  }
  return createByteSource({ pull, cancel: () => iterator.return?.() }).face;
}

module.exports = {
  createByteSource,
  createSource,
  ReadableByteStreamController,
  ReadableStream,
  ReadableStreamBYOBReader,
  ReadableStreamBYOBRequest,
  ReadableStreamDefaultController,
  ReadableStreamDefaultReader,
  Sources,
  streamOfBytes,
};
