// The methods of a Readable that are like an Array's. Here each takes the stream first.
const {
  abortError,
  checkInteger,
  checkSignal,
  checkType,
  coded,
  invalidValue,
  outOfRange,
} = require("internal/errors");
const { finishedAsPromise } = require("internal/stream/finished");
const { addAbortSignal } = require("internal/stream/life_cycle");
const { Readable } = require("internal/stream/readable");
const { isStream, isWritable } = require("internal/stream/status");

const skipped = Symbol("skipped"); // A result of `mapChunks`'s function that is left out.

function ignore() {}

function signalFrom(options) {
  return checkSignal(checkType(options ?? {}, "options", "object").signal ?? undefined);
}

function throwIfAborted(signal) {
  if (signal?.aborted) throw abortError(signal);
}

// One party waits here until another has changed something.
class Condition {
  #wake = null;

  wait() {
    return new Promise(resolve => (this.#wake = resolve));
  }
  notify() {
    this.#wake?.();
    this.#wake = null;
  }
}

// Up to `concurrency` calls run at once. Their results keep the order of the chunks, and `capacity` of them may wait.
async function* mapConcurrently(stream, convert, signal, concurrency, capacity) {
  const results = [];
  const hasRoom = new Condition();
  const hasResult = new Condition();
  let running = 0;
  let isStopped = false;
  let isFed = false;

  function start(chunk) {
    running++;
    const result = Promise.try(convert, chunk, { signal });
    const settle = () => {
      running--;
      hasRoom.notify();
    };
    result.then(settle, () => settle((isStopped = true)));
    return result;
  }
  async function feed() {
    try {
      for await (const chunk of stream) {
        if (isStopped) break;
        throwIfAborted(signal);
        results.push(start(chunk));
        hasResult.notify();
        while (!isStopped && (running >= concurrency || results.length >= capacity)) await hasRoom.wait();
      }
    } catch (error) {
      results.push(Promise.reject(error));
      results.at(-1).catch(ignore);
    }
    isFed = true;
    hasResult.notify();
  }

  feed();
  try {
    while (results.length > 0 || !isFed) {
      if (results.length === 0) {
        await hasResult.wait();
        continue;
      }
      const value = await results[0];
      throwIfAborted(signal);
      if (value !== skipped) yield value;
      results.shift();
      hasRoom.notify();
    }
  } finally {
    isStopped = true;
    hasRoom.notify();
  }
}

function mapChunks(stream, convert, options) {
  const signal = AbortSignal.any([signalFrom(options)].filter(Boolean));
  const concurrency = checkInteger(Math.floor(options?.concurrency ?? 1), "options.concurrency", 1);
  const mark = checkInteger(Math.floor(options?.highWaterMark ?? concurrency - 1), "options.highWaterMark");
  return mapConcurrently(stream, convert, signal, concurrency, concurrency + mark);
}

function filterChunks(stream, test, options) {
  checkType(test, "fn", "function");
  return mapChunks(stream, async (chunk, context) => ((await test(chunk, context)) ? chunk : skipped), options);
}

function toCount(value) {
  const count = Number(value) || 0;
  if (count < 0) throw outOfRange("number", ">= 0", count);
  return count;
}

async function* abortable(stream, signal) {
  throwIfAborted(signal);
  for await (const chunk of stream) {
    throwIfAborted(signal);
    yield chunk;
  }
}

async function* flatten(iterables) {
  for await (const iterable of iterables) yield* iterable;
}

async function* dropChunks(chunks, count) {
  for await (const chunk of chunks) {
    if (count-- <= 0) yield chunk;
  }
}

// It stops without waiting for the chunk after its last.
async function* takeChunks(chunks, count) {
  for await (const chunk of chunks) {
    if (count-- > 0) yield chunk;
    if (count <= 0) return;
  }
}

module.exports = {
  map: (stream, convert, options) => Readable.from(mapChunks(stream, checkType(convert, "fn", "function"), options)),
  filter: (stream, test, options) => Readable.from(filterChunks(stream, test, options)),
  flatMap: (stream, convert, options) =>
    Readable.from(flatten(mapChunks(stream, checkType(convert, "fn", "function"), options))),
  drop: (stream, count, options) => Readable.from(dropChunks(abortable(stream, signalFrom(options)), toCount(count))),
  take: (stream, count, options) => Readable.from(takeChunks(abortable(stream, signalFrom(options)), toCount(count))),

  compose(stream, next, options) {
    const signal = signalFrom(options);
    if (isStream(next) && !isWritable(next)) throw invalidValue("stream", next, "must be writable");
    const composed = require("internal/stream/compose").compose(stream, next);
    return signal ? addAbortSignal(signal, composed) : composed;
  },

  async toArray(stream, options) {
    const chunks = [];
    for await (const chunk of abortable(stream, signalFrom(options))) chunks.push(chunk);
    return chunks;
  },
  async forEach(stream, action, options) {
    checkType(action, "fn", "function");
    const run = async (chunk, context) => {
      await action(chunk, context);
      return skipped;
    };
    await mapChunks(stream, run, options).next();
  },
  async find(stream, test, options) {
    for await (const chunk of filterChunks(stream, test, options)) return chunk;
    return undefined;
  },
  async some(stream, test, options) {
    const matches = filterChunks(stream, test, options);
    const { done } = await matches.next();
    await matches.return();
    return !done;
  },
  async every(stream, test, options) {
    checkType(test, "fn", "function");
    return !(await this.some(stream, async (chunk, context) => !(await test(chunk, context)), options));
  },

  async reduce(stream, combine, ...rest) {
    checkType(combine, "reducer", "function");
    let [outcome, hasOutcome] = [rest[0], rest.length > 0];
    const signal = signalFrom(rest[1]);
    if (signal?.aborted) {
      stream.once("error", ignore);
      await finishedAsPromise(stream.destroy(abortError(signal)));
    }
    // The function's signal says that its work is no longer needed, for whatever reason.
    const controller = new AbortController();
    const context = { signal: AbortSignal.any([controller.signal, signal].filter(Boolean)) };
    try {
      for await (const chunk of abortable(stream, signal)) {
        outcome = hasOutcome ? await combine(outcome, chunk, context) : chunk;
        hasOutcome = true;
      }
    } finally {
      controller.abort();
    }
    if (!hasOutcome) throw coded(TypeError, "ERR_MISSING_ARGS", "Reduce of an empty stream requires an initial value");
    return outcome;
  },
};
