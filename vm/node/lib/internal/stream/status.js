// Questions about a stream, which may come from a package and have only some of Node's fields.
// An answer of null means that the stream does not tell.

const hasMethod = (value, name) => typeof value?.[name] === "function";
const booleanOrNull = value => (typeof value === "boolean" ? value : null);

function isStream(value) {
  if (value?._readableState || value?._writableState) return true;
  return hasMethod(value, "on") && (hasMethod(value, "write") || hasMethod(value, "pipe"));
}

// The inside of a ReadableStream or a WritableStream, or else undefined. The tag spares loading their modules.
function insideOfWebStream(value) {
  const tag = value?.[Symbol.toStringTag];
  if (tag === "ReadableStream") return require("internal/webstreams/readable").Sources.find(value);
  return tag === "WritableStream" ? require("internal/webstreams/writable").Sinks.find(value) : undefined;
}

// One of those, or a pair of them.
const isWebStream = value =>
  Boolean(insideOfWebStream(value) ?? (insideOfWebStream(value?.readable) && insideOfWebStream(value.writable)));

// Every Writable inherits `pipe`, and a Duplex may have been made without one of its sides.
function hasReadableSide(value) {
  if (!hasMethod(value, "pipe") || !hasMethod(value, "on")) return false;
  return !value._writableState || (Boolean(value._readableState) && value._readableState.readable !== false);
}

function hasWritableSide(value) {
  if (!hasMethod(value, "write") || !hasMethod(value, "on")) return false;
  return !value._readableState || value._writableState?.writable !== false;
}

const isIterable = value => hasMethod(value, Symbol.asyncIterator) || hasMethod(value, Symbol.iterator);

function isDestroyed(stream) {
  if (!isStream(stream)) return null;
  return Boolean(stream.destroyed || (stream._writableState ?? stream._readableState)?.destroyed);
}

function isClosed(stream) {
  if (typeof stream.closed === "boolean") return stream.closed;
  return Boolean(stream._writableState?.closed || stream._readableState?.closed);
}

// Whether "end" has been emitted. With `isAlmostEnough`, also whether nothing else is left to emit.
function hasEnded(stream, isAlmostEnough = false) {
  const state = stream._readableState;
  if (!hasReadableSide(stream)) return null;
  if (state?.errored) return false;
  if (booleanOrNull(state?.endEmitted) === null) return null;
  return state.endEmitted || (isAlmostEnough && state.ended === true && state.length === 0);
}

// Likewise for "finish".
function hasFinished(stream, isAlmostEnough = false) {
  const state = stream._writableState;
  if (!hasWritableSide(stream)) return null;
  if (stream.writableFinished === true) return true;
  if (state?.errored) return false;
  if (booleanOrNull(state?.finished) === null) return null;
  return state.finished || (isAlmostEnough && state.ended === true && state.length === 0);
}

function isInWebState(stream, state) {
  const inside = insideOfWebStream(stream);
  return inside ? inside.state === state : null;
}

function isReadable(stream) {
  if (typeof stream?.readable !== "boolean") return isInWebState(stream, "readable");
  return !isDestroyed(stream) && hasReadableSide(stream) && stream.readable && !hasEnded(stream);
}

function isWritable(stream) {
  if (typeof stream?.writable !== "boolean") return isInWebState(stream, "writable");
  const wasEnded = stream.writableEnded === true || (stream._writableState?.ended && !stream._writableState.errored);
  return !isDestroyed(stream) && hasWritableSide(stream) && stream.writable && !wasEnded;
}

// Whether it has nothing more to give or to take.
const isSpent = stream => Boolean(isDestroyed(stream)) || (!isReadable(stream) && !isWritable(stream));

function errorOf(stream) {
  const states = [stream._writableState, stream._readableState];
  return states.map(state => state?.errored).find(error => error && typeof error !== "boolean");
}

function isErrored(stream) {
  const states = [stream?._readableState, stream?._writableState];
  return states.some(state => state?.errorEmitted || state?.errored) || isInWebState(stream, "errored") === true;
}

const isDisturbed = stream =>
  Boolean(stream?.readableDidRead || stream?.readableAborted || insideOfWebStream(stream)?.isDisturbed);

module.exports = {
  errorOf,
  hasEnded,
  hasFinished,
  hasReadableSide,
  hasWritableSide,
  insideOfWebStream,
  isClosed,
  isDestroyed,
  isDisturbed,
  isErrored,
  isIterable,
  isReadable,
  isSpent,
  isStream,
  isWebStream,
  isWritable,
};
