// A transferred stream stays where it is, piped through a channel to one that stands for it at the other end.
// Each chunk is sent in answer to a "pull", so a slow reader holds the writer up.
const { MessageChannel } = require("internal/threads/port");
const { ReadableStream, Sources } = require("internal/webstreams/readable");
const { ignore } = require("internal/webstreams/shared");
const { joinSides, Transforms } = require("internal/webstreams/transform");
const { Sinks, WritableStream } = require("internal/webstreams/writable");

const lost = () => new DOMException("The other end of the stream has gone", "AbortError");

function sendError(port, value) {
  try {
    port.postMessage({ type: "error", value });
  } catch (refusal) {
    port.postMessage({ type: "error", value: refusal });
  }
  port.close();
}

// The main thread does not stay alive for a stream that it has given away, or that nobody uses.
function listen(port, isGivenAway, fail, hear) {
  port.on("message", ({ type, value }) => (type === "error" ? fail(value) : hear(type, value)));
  port.on("messageerror", fail).on("close", () => fail(lost()));
  const setWaiting = isWaiting => port[(isGivenAway ? binding.threadId() !== 0 : isWaiting) ? "ref" : "unref"]();
  setWaiting(false);
  return setWaiting;
}

function readableFrom(port, isGivenAway) {
  let controller;
  let hasEnded = false;
  const fail = error => hasEnded || controller.error(error);
  const setWaiting = listen(port, isGivenAway, fail, (type, value) => {
    setWaiting(false);
    if (hasEnded) return;
    hasEnded = type === "close";
    if (hasEnded) controller.close();
    else controller.enqueue(value);
  });
  const source = {
    start: given => void (controller = given),
    pull() {
      setWaiting(true);
      port.postMessage({ type: "pull" });
    },
    cancel(reason) {
      hasEnded = true;
      sendError(port, reason);
    },
  };
  return new ReadableStream(source, { highWaterMark: 0 });
}

function writableTo(port, isGivenAway) {
  let controller;
  let pulled = Promise.withResolvers();
  const fail = error => {
    controller.error(error);
    pulled.resolve();
  };
  const setWaiting = listen(port, isGivenAway, fail, () => pulled.resolve());
  return new WritableStream({
    start: given => void (controller = given),
    async write(value) {
      setWaiting(true);
      await pulled.promise;
      pulled = Promise.withResolvers();
      setWaiting(false);
      try {
        port.postMessage({ type: "chunk", value });
      } catch (refusal) {
        sendError(port, refusal);
        throw refusal;
      }
    },
    close() {
      port.postMessage({ type: "close" });
      port.close();
    },
    abort: reason => sendError(port, reason),
  });
}

// Its readable and its writable side, of which one may be null. Undefined if it is no stream.
exports.sidesOf = object => {
  if (Sources.find(object)) return [object, null];
  if (Sinks.find(object)) return [null, object];
  const transform = Transforms.find(object);
  return transform && [transform.source.face, transform.sink.face];
};

// Locks one side, and gives the port for the other end.
exports.giveAway = side => {
  const { port1, port2 } = new MessageChannel();
  const [from, to] = Sources.find(side) ? [side, writableTo(port1, true)] : [readableFrom(port1, true), side];
  from.pipeTo(to).catch(ignore);
  return port2;
};

exports.standIn = (readablePort, writablePort) => {
  const readable = readablePort && readableFrom(readablePort, false);
  const writable = writablePort && writableTo(writablePort, false);
  return readable && writable ? joinSides(readable, writable) : (readable ?? writable);
};
