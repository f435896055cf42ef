// Node's streams. lib/internal/stream has a file for each part.
const { customPromisify, defineLazily } = require("internal/objects");
const { Duplex, duplexPair, PassThrough, Transform } = require("internal/stream/duplex");
const { Stream } = require("internal/stream/legacy");
const { addAbortSignal, destroyStream } = require("internal/stream/life_cycle");
const { Readable } = require("internal/stream/readable");
const { getDefaultHighWaterMark, setDefaultHighWaterMark, viewAsBuffer } = require("internal/stream/state");
const { isDestroyed, isDisturbed, isErrored, isReadable, isWritable } = require("internal/stream/status");
const { Writable } = require("internal/stream/writable");

const [fromWeb, toWeb] = ["from", "to"].map(direction => () => require(`internal/webstreams/${direction}_web`));
Readable.fromWeb = (stream, options) => fromWeb().readableFromWeb(stream, options);
Writable.fromWeb = (stream, options) => fromWeb().writableFromWeb(stream, options);
Duplex.fromWeb = (pair, options) => fromWeb().duplexFromWeb(pair, options);
Readable.toWeb = (stream, options) => toWeb().readableToWeb(stream, options);
Writable.toWeb = stream => toWeb().writableToWeb(stream);
Duplex.toWeb = stream => toWeb().duplexToWeb(stream);

const promisifiedAs = (action, promised) => Object.assign(action, { [customPromisify]: promised });

Object.assign(Stream, {
  addAbortSignal,
  destroy: destroyStream,
  Duplex,
  duplexPair,
  getDefaultHighWaterMark,
  isDestroyed,
  isDisturbed,
  isErrored,
  isReadable,
  isWritable,
  PassThrough,
  Readable,
  setDefaultHighWaterMark,
  Stream,
  Transform,
  Writable,
  _isArrayBufferView: ArrayBuffer.isView,
  _isUint8Array: value => binding.classOf(value) === "Uint8Array",
  _uint8ArrayToBuffer: viewAsBuffer,
});

module.exports = defineLazily(Stream, {
  compose: () => require("internal/stream/compose").compose,
  finished: () => promisifiedAs(require("internal/stream/finished").finished, Stream.promises.finished),
  pipeline: () => promisifiedAs(require("internal/stream/pipeline").pipeline, Stream.promises.pipeline),
  promises: () => require("stream/promises"),
});
