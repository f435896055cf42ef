// Node's streams in front of those of the web: `Readable.fromWeb` and its kin.
const { abortError, checkType, invalidValue } = require("internal/errors");
const { Duplex } = require("internal/stream/duplex");
const { Readable } = require("internal/stream/readable");
const { prematureClose } = require("internal/stream/state");
const { Writable } = require("internal/stream/writable");
const { Sources } = require("internal/webstreams/readable");
const { Writer } = require("internal/webstreams/sink");
const { promiseResult, Reader } = require("internal/webstreams/source");
const { Sinks } = require("internal/webstreams/writable");

// Outside any promise, so that what a listener throws is an uncaught error.
const afterwards = (promise, onSuccess, onFailure) =>
  promise.then(
    value => process.nextTick(onSuccess, value),
    error => process.nextTick(onFailure, error ?? abortError()),
  );

// Either the source or the sink may be missing.
function connect(Class, source, sink, options = {}) {
  const {
    allowHalfOpen = false,
    decodeStrings = true,
    encoding,
    highWaterMark,
    objectMode = false,
    signal,
  } = checkType(options, "options", "object");
  if (encoding !== undefined && !Buffer.isEncoding(encoding)) throw invalidValue("options.encoding", encoding);
  checkType(objectMode, "options.objectMode", "boolean");
  checkType(decodeStrings, "options.decodeStrings", "boolean");
  const [reader, writer] = [source && new Reader(source), sink && new Writer(sink)];
  const fail = error => stream.destroy(error ?? abortError());
  const stream = new Class({
    ...{ allowHalfOpen, decodeStrings, encoding, highWaterMark, objectMode, signal },
    read() {
      const result = promiseResult(request => reader.read(request));
      afterwards(result, ({ value, done }) => stream.push(done ? null : value), fail);
    },
    write(chunk, unusedEncoding, callback) {
      afterwards(
        writer.ready.promise.then(() => writer.write(chunk)),
        callback,
        callback,
      );
    },
    final: callback => void afterwards(sink.close(), callback, callback),
    destroy(error, callback) {
      const isWritable = sink?.state === "writable" && !sink.isClosing;
      const endings = [
        isWritable && (error ? sink.abort(error) : sink.close()),
        source?.state === "readable" && source.cancel(error),
      ];
      afterwards(Promise.all(endings), () => callback(error), callback);
    },
  });
  reader?.closed.promise.catch(fail);
  writer?.closed.promise.then(() => stream.writableEnded || stream.destroy(prematureClose()), fail);
  return stream;
}

exports.readableFromWeb = (stream, options) =>
  connect(Readable, Sources.check(stream, "readableStream"), undefined, options);

exports.writableFromWeb = (stream, options) =>
  connect(Writable, undefined, Sinks.check(stream, "writableStream"), options);

exports.duplexFromWeb = (pair, options) => {
  const { readable, writable } = checkType(pair, "pair", "object");
  return connect(Duplex, Sources.check(readable, "pair.readable"), Sinks.check(writable, "pair.writable"), options);
};
