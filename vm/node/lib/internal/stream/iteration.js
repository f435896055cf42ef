// From a Readable to an asynchronous iterator, and back.
const { checkType, invalidType } = require("internal/errors");
const { finished } = require("internal/stream/finished");
const { combineErrors, destroyStream } = require("internal/stream/life_cycle");
const { nullChunk } = require("internal/stream/state");

async function* chunksOf(stream, destroysOnReturn) {
  let wake = null;
  let hasEnded = false;
  let failure = null;
  function onChange() {
    wake?.();
    wake = null;
  }
  stream.on("readable", onChange);
  const stopWatching = finished(stream, { writable: false }, error => {
    hasEnded = true;
    failure = error;
    onChange();
  });
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (failure) throw failure;
      else if (hasEnded) return;
      else await new Promise(resolve => (wake = resolve));
    }
  } catch (error) {
    hasEnded = true;
    failure = combineErrors(failure, error);
    throw failure;
  } finally {
    if ((failure || destroysOnReturn) && (!hasEnded || stream._readableState.autoDestroy)) {
      destroyStream(stream, null);
    } else {
      stream.removeListener("readable", onChange);
      stopWatching();
    }
  }
}

function iterate(stream, options) {
  if (options !== undefined) checkType(options, "options", "object");
  if (typeof stream.read !== "function") {
    stream = require("internal/stream/readable").Readable.wrap(stream, { objectMode: true });
  }
  return Object.assign(chunksOf(stream, options?.destroyOnReturn !== false), { stream });
}

// Tells the iterator why nothing more is wanted.
async function closeIterator(iterator, error) {
  if (error && typeof iterator.throw === "function") {
    const { value, done } = await iterator.throw(error);
    await value;
    if (done) return;
  }
  if (typeof iterator.return === "function") await (await iterator.return()).value;
}

// `Class` is Readable or a subclass.
function fromIterable(Class, iterable, options) {
  if (typeof iterable === "string" || iterable instanceof Buffer) {
    function read() {
      this.push(iterable);
      this.push(null);
    }
    return new Class({ objectMode: true, ...options, read });
  }
  const isAsync = Boolean(iterable?.[Symbol.asyncIterator]);
  if (!isAsync && !iterable?.[Symbol.iterator]) throw invalidType("iterable", "an instance of Iterable", iterable);
  const iterator = iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
  const stream = new Class({ objectMode: true, highWaterMark: 1, ...options });

  let isPulling = false;
  async function pull() {
    isPulling = true;
    try {
      for (let wantsMore = true; wantsMore;) {
        const { value, done } = isAsync ? await iterator.next() : iterator.next();
        if (done) return void stream.push(null);
        const chunk = typeof value?.then === "function" ? await value : value;
        if (chunk === null) throw nullChunk();
        wantsMore = stream.push(chunk);
      }
      isPulling = false;
    } catch (error) {
      stream.destroy(error);
    }
  }
  stream._read = () => void (isPulling || pull());
  stream._destroy = (error, callback) => {
    closeIterator(iterator, error).then(
      () => process.nextTick(callback, error),
      later => process.nextTick(callback, later || error),
    );
  };
  return stream;
}

module.exports = { fromIterable, iterate };
