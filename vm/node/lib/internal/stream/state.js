// What the two sides of a stream have in common.
//
// A side keeps its state in `_readableState` or `_writableState`, with the names of Node's fields, which packages read.
const { checkInteger, coded, invalidType, invalidValue } = require("internal/errors");

const defaultMarks = { bytes: 16 * 1024, objects: 16 };

const getDefaultHighWaterMark = objectMode => defaultMarks[objectMode ? "objects" : "bytes"];

function setDefaultHighWaterMark(objectMode, value) {
  defaultMarks[objectMode ? "objects" : "bytes"] = checkInteger(value, "value");
}

function checkEncoding(encoding) {
  if (Buffer.isEncoding(encoding)) return encoding;
  throw coded(TypeError, "ERR_UNKNOWN_ENCODING", binding.format("Unknown encoding: %s", encoding));
}

class SideState {
  // `side` is "readable" or "writable". Only a Duplex has options with such a prefix.
  constructor(options, side, isDuplex) {
    this.objectMode = Boolean(options?.objectMode || (isDuplex && options?.[`${side}ObjectMode`]));
    const name = isDuplex && (options?.highWaterMark ?? null) === null ? `${side}HighWaterMark` : "highWaterMark";
    const mark = options?.[name] ?? getDefaultHighWaterMark(this.objectMode);
    if (!Number.isInteger(mark) || mark < 0) throw invalidValue(`options.${name}`, mark);
    this.highWaterMark = mark;
    this.length = 0; // Of all that is buffered.
    this.defaultEncoding = options?.defaultEncoding ? checkEncoding(options.defaultEncoding) : "utf8";
    this.sync = true; // Inside `_read` or `_write`, or before the first.
    this.ended = false;
    this.constructed = true;
    this.destroyed = false;
    this.closed = false;
    this.closeEmitted = false;
    this.errored = null;
    this.errorEmitted = false;
    this.autoDestroy = options?.autoDestroy !== false;
    this.emitClose = options?.emitClose !== false;
  }
}

// Such as `readableLength` for the state's `length`. Each row has a field, and may have what a missing state gives.
function exposeState(prototype, stateName, fields) {
  for (const [name, [field, absent]] of Object.entries(fields)) {
    Object.defineProperty(prototype, name, {
      get() {
        return this[stateName] ? this[stateName][field] : absent;
      },
      configurable: true,
    });
  }
}

// As `extend` does, but accessors stay hidden from `for in`, with which packages copy a stream's methods.
function addMembers(prototype, members) {
  const descriptors = Object.getOwnPropertyDescriptors(members);
  for (const name of Reflect.ownKeys(descriptors)) {
    Object.defineProperty(prototype, name, { ...descriptors[name], enumerable: "value" in descriptors[name] });
  }
}

const viewAsBuffer = view =>
  view instanceof Buffer ? view : Buffer.from(view.buffer, view.byteOffset, view.byteLength);

const invalidChunk = chunk =>
  invalidType("chunk", "of type string or an instance of Buffer, TypedArray, or DataView", chunk);
const nullChunk = () => coded(TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");
const repeatedCallback = () => coded(Error, "ERR_MULTIPLE_CALLBACK", "Callback called multiple times");
const prematureClose = () => coded(Error, "ERR_STREAM_PREMATURE_CLOSE", "Premature close");
const destroyedError = action =>
  coded(Error, "ERR_STREAM_DESTROYED", `Cannot call ${action} after a stream was destroyed`);

module.exports = {
  addMembers,
  checkEncoding,
  destroyedError,
  exposeState,
  getDefaultHighWaterMark,
  invalidChunk,
  nullChunk,
  prematureClose,
  repeatedCallback,
  setDefaultHighWaterMark,
  SideState,
  viewAsBuffer,
};
