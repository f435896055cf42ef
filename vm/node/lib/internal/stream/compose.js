// Duplex.from and stream.compose: one Duplex in front of whatever takes chunks and whatever gives them.
const { abortError, invalidReturn, invalidType, invalidValue, missingArguments } = require("internal/errors");
const { Duplex } = require("internal/stream/duplex");
const { finished } = require("internal/stream/finished");
const { fromIterable } = require("internal/stream/iteration");
const { destroyStream } = require("internal/stream/life_cycle");
const { pipeline } = require("internal/stream/pipeline");
const { Readable } = require("internal/stream/readable");
const status = require("internal/stream/status");

// Holds a callback until an event makes it due.
class Pending {
  #callback = null;

  hold(callback) {
    this.#callback = callback;
  }
  // Says whether there was one.
  release(...values) {
    const callback = this.#callback;
    this.#callback = null;
    callback?.(...values);
    return callback !== null;
  }
}

function forwardWrites(duplex, sink, last) {
  const [drain, finish] = [new Pending(), new Pending()];
  duplex._write = (chunk, encoding, callback) => (sink.write(chunk, encoding) ? callback() : drain.hold(callback));
  duplex._final = callback => {
    finish.hold(callback);
    sink.end();
  };
  sink.on("drain", () => drain.release());
  last.on("finish", () => finish.release());
}

function forwardReads(duplex, source) {
  let wantsMore = false;
  function pull() {
    for (let chunk; wantsMore && (chunk = source.read()) !== null;) {
      wantsMore = false;
      if (duplex.push(chunk)) wantsMore = true;
    }
  }
  duplex._read = () => {
    wantsMore = true;
    pull();
  };
  source.on("readable", pull);
  source.on("end", () => duplex.push(null));
}

// Either stream may be null. The sink is done once `last` has finished.
function createFront(sink, source, last = sink) {
  const duplex = new Duplex({
    readable: Boolean(source),
    writable: Boolean(sink),
    readableObjectMode: Boolean(source?.readableObjectMode),
    writableObjectMode: Boolean(sink?.writableObjectMode),
  });
  if (sink) forwardWrites(duplex, sink, last);
  if (source) forwardReads(duplex, source);
  return duplex;
}

function fromStreams(source, sink) {
  if (source && typeof source.read !== "function") source = Readable.wrap(source);
  const parts = [sink?.writable && sink, source?.readable && source];
  const duplex = createFront(parts[0] || null, parts[1] || null);
  for (const part of parts.filter(Boolean)) finished(part, error => error && duplex.destroy(error));
  duplex._destroy = (error, callback) => {
    if (!error && !(duplex.readableEnded && duplex.writableFinished)) error = abortError();
    for (const part of [sink, source]) destroyStream(part, error);
    callback(error);
  };
  return duplex;
}

// The function is given what is written as an asynchronous iterable.
function fromFunction(body, name) {
  const controller = new AbortController();
  const requests = []; // Each has a callback, and a chunk unless it is the end.
  const arrival = new Pending();
  async function* input() {
    for (;;) {
      if (requests.length === 0) await new Promise(resolve => arrival.hold(resolve));
      if (controller.signal.aborted) throw abortError(controller.signal);
      const request = requests.shift();
      process.nextTick(request.callback);
      if (!("chunk" in request)) return;
      yield request.chunk;
    }
  }
  function offer(request) {
    requests.push(request);
    arrival.release();
  }
  function stop() {
    controller.abort();
    arrival.release();
  }
  const options = {
    objectMode: true,
    write: (chunk, encoding, callback) => offer({ chunk, callback }),
    final: callback => offer({ callback }),
  };

  const outcome = body(input(), { signal: controller.signal });
  if (status.isIterable(outcome)) {
    const duplex = fromIterable(Duplex, outcome, options);
    const closeIterator = duplex._destroy;
    duplex._destroy = (error, callback) => {
      stop();
      closeIterator(error, callback);
    };
    return duplex;
  }
  const then = outcome?.then;
  if (typeof then !== "function") throw invalidReturn("Iterable, AsyncIterable or AsyncFunction", name, outcome);
  const duplex = new Duplex({
    ...options,
    readable: false,
    final: callback => offer({ callback: () => completion.then(() => process.nextTick(callback)) }),
    destroy(error, callback) {
      stop();
      callback(error);
    },
  });
  const expectNothing = value => {
    if (value !== undefined && value !== null) duplex.destroy(invalidReturn("nully", "body", value));
  };
  const completion = Promise.resolve(then.call(outcome, expectNothing, error => destroyStream(duplex, error)));
  return duplex;
}

function fromPromise(promise) {
  const duplex = new Duplex({ objectMode: true, writable: false, read() {} });
  const give = value => {
    if (value !== undefined && value !== null) duplex.push(value);
    duplex.push(null);
  };
  promise.then(give, error => destroyStream(duplex, error));
  return duplex;
}

const isDuplex = value => status.isStream(value) && Boolean(value._readableState) && typeof value.write === "function";

function fromWebStream(stream, options) {
  const { duplexFromWeb, readableFromWeb, writableFromWeb } = require("internal/webstreams/from_web");
  if (stream.readable) return duplexFromWeb(stream, { ...options, allowHalfOpen: true });
  return (stream.getReader ? readableFromWeb : writableFromWeb)(stream, options);
}

function duplexFrom(body, name) {
  if (status.insideOfWebStream(body)) body = fromWebStream(body);
  if (isDuplex(body)) return body;
  if (status.hasReadableSide(body)) return fromStreams(body, status.hasWritableSide(body) ? body : null);
  if (status.hasWritableSide(body)) return fromStreams(null, body);
  if (typeof body === "function") return fromFunction(body, name);
  if (typeof body?.arrayBuffer === "function" && body instanceof Blob) return fromPromise(body.arrayBuffer());
  if (status.isIterable(body)) return fromIterable(Duplex, body, { objectMode: true, writable: false });
  if (typeof body?.readable === "object" || typeof body?.writable === "object") {
    const side = (value, test) => value && (test(value) ? value : duplexFrom(value, name));
    return fromStreams(side(body.readable, status.hasReadableSide), side(body.writable, status.hasWritableSide));
  }
  if (typeof body?.then === "function") return fromPromise(body);
  const kinds = "Blob, ReadableStream, WritableStream, Stream, Iterable, AsyncIterable, or Promise";
  throw invalidType(name, `of type function or an instance of ${kinds} or an { readable, writable } pair`, body);
}

function compose(...given) {
  if (given.length === 0) throw missingArguments("streams");
  if (given.length === 1) return duplexFrom(given[0], "body");
  const lastIndex = given.length - 1;
  const stages = given.map((stage, index) => {
    const isOuter = index === 0 || index === lastIndex;
    if (isOuter && typeof stage === "function") stage = duplexFrom(stage, `streams[${index}]`);
    if (status.isWebStream(stage)) stage = fromWebStream(stage, { objectMode: !isOuter, decodeStrings: index === 0 });
    if (!status.isStream(stage)) return stage;
    if (index < lastIndex && !status.isReadable(stage))
      throw invalidValue(`streams[${index}]`, given[index], "must be readable");
    if (index > 0 && !status.isWritable(stage))
      throw invalidValue(`streams[${index}]`, given[index], "must be writable");
    return stage;
  });

  const closing = new Pending();
  let isRunning = true;
  const [head] = stages;
  const tail = pipeline(stages, error => {
    isRunning = false;
    if (closing.release(error)) return;
    if (error || (!sink && !source)) duplex.destroy(error);
  });
  const sink = status.isWritable(head) ? head : null;
  const source = status.isReadable(tail) ? tail : null;
  const duplex = createFront(sink, source, tail);
  duplex._destroy = (error, callback) => {
    if (isRunning) closing.hold(later => callback(later ?? error));
    if (isRunning || error) destroyStream(tail, error);
    if (!isRunning) callback(error);
  };
  return duplex;
}

module.exports = { compose, duplexFrom, fromWebStream };
