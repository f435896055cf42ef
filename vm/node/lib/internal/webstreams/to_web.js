// Streams of the web in front of Node's: `Readable.toWeb` and its kin.
const { isUint8Array } = require("internal/encodings");
const { abortError, invalidType } = require("internal/errors");
const { finished } = require("internal/stream/finished");
const { destroyStream } = require("internal/stream/life_cycle");
const status = require("internal/stream/status");
const { createSource } = require("internal/webstreams/readable");
const { countOne, Deferred, ignore, readStrategy } = require("internal/webstreams/shared");
const { createSink } = require("internal/webstreams/writable");

const toReason = error => (error.code === "ERR_STREAM_PREMATURE_CLOSE" ? abortError({ reason: error }) : error);

const strategyFor = (highWaterMark, isOfObjects) => ({
  highWaterMark,
  size: isOfObjects ? countOne : chunk => chunk?.byteLength ?? chunk?.length ?? 1,
});

function readableToWeb(stream, options) {
  if (typeof stream?._readableState !== "object") throw invalidType("streamReadable", "an stream.Readable", stream);
  const { readableHighWaterMark, readableObjectMode } = stream;
  const strategy = options?.strategy
    ? readStrategy(options.strategy, 1)
    : strategyFor(readableHighWaterMark, readableObjectMode);
  const methods = { pull: () => void stream.resume(), cancel: reason => destroyStream(stream, reason) };
  const { controller, face } = createSource(methods, strategy);
  if (!status.isReadable(stream) && !status.errorOf(stream)) {
    controller.close();
    return face;
  }
  stream.pause();
  finished(stream, { writable: false }, error => (error ? controller.error(toReason(error)) : controller.close()));
  stream.on("data", chunk => {
    // A copy, since a reader may take a chunk's memory.
    controller.enqueue(isUint8Array(chunk) && !readableObjectMode ? new Uint8Array(chunk) : chunk);
    if (!(controller.desiredSize > 0)) stream.pause();
  });
  return face;
}

// `convert` is for each chunk.
function writableToWeb(stream, convert = chunk => chunk) {
  if (typeof stream?.write !== "function" || typeof stream.on !== "function") {
    throw invalidType("streamWritable", "an stream.Writable", stream);
  }
  const ended = new Deferred(true);
  let drained;
  const methods = {
    write(chunk) {
      try {
        return stream.write(convert(chunk)) ? undefined : (drained = new Deferred()).promise;
      } catch (error) {
        destroyStream(stream, error);
        throw error;
      }
    },
    close() {
      if (!stream.writableEnded) stream.end();
      return ended.promise;
    },
    abort: reason => destroyStream(stream, reason),
  };
  const sink = createSink(methods, strategyFor(stream.writableHighWaterMark ?? 1, stream.writableObjectMode));
  if (status.isDestroyed(stream) || stream.writableEnded) {
    ended.resolve();
    sink.close().catch(ignore);
    return sink.face;
  }
  stream.on("drain", () => drained?.resolve());
  finished(stream, { readable: false }, error => {
    if (!error && sink.isClosing) {
      drained?.resolve();
      return ended.resolve();
    }
    const reason = error ? toReason(error) : abortError();
    drained?.reject(reason);
    ended.reject(reason);
    return sink.fail(reason);
  });
  return sink.face;
}

function duplexToWeb(stream) {
  if (typeof stream?._readableState !== "object" || typeof stream._writableState !== "object") {
    throw invalidType("duplex", "an stream.Duplex", stream);
  }
  const writable = writableToWeb(stream);
  if (!status.isWritable(stream)) writable.close().catch(ignore);
  return { writable, readable: readableToWeb(stream) };
}

module.exports = { duplexToWeb, readableToWeb, writableToWeb };
