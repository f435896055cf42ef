// Node's streams. lib/internal/stream has a file for each part.
const { withMissing } = require("internal/errors");
const { customPromisify, defineLazily } = require("internal/objects");
const { Duplex, duplexPair, PassThrough, Transform } = require("internal/stream/duplex");
const { Stream } = require("internal/stream/legacy");
const { addAbortSignal, destroyStream } = require("internal/stream/life_cycle");
const { Readable } = require("internal/stream/readable");
const { getDefaultHighWaterMark, setDefaultHighWaterMark, viewAsBuffer } = require("internal/stream/state");
const { isDestroyed, isDisturbed, isErrored, isReadable, isWritable } = require("internal/stream/status");
const { Writable } = require("internal/stream/writable");

for (const Class of [Duplex, Readable, Writable]) withMissing(`stream.${Class.name}`, "fromWeb toWeb", Class);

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
