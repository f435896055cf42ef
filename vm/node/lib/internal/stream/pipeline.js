// stream.pipeline. A stage is a stream, an iterable, or a function of the stage before it.
// The first failure destroys every stream that has not finished.
const { abortError, checkSignal, checkType, invalidReturn, invalidType, missingArguments } = require("internal/errors");
const { PassThrough } = require("internal/stream/duplex");
const { finished, finishedAsPromise } = require("internal/stream/finished");
const { iterate } = require("internal/stream/iteration");
const { destroyStream } = require("internal/stream/life_cycle");
const { prematureClose } = require("internal/stream/state");
const status = require("internal/stream/status");

const isPremature = error => error?.code === "ERR_STREAM_PREMATURE_CLOSE";
const isEcho = error => isPremature(error) || error?.name === "AbortError"; // Likely caused by another failure.

// A stream that is never read is left as it is.
async function* iterateLater(stream) {
  yield* iterate(stream);
}

function toIterable(source) {
  if (status.isIterable(source)) return source;
  if (status.hasReadableSide(source)) return iterateLater(source);
  throw invalidType("val", "an instance of Readable, Iterable, or AsyncIterable", source);
}

// Writes all that an iterable gives.
async function pump(iterable, target, ends) {
  let wake = null;
  let failure = null;
  const onDrain = () => wake?.();
  async function drained() {
    if (!failure) await new Promise(resolve => (wake = resolve));
    if (failure) throw failure;
  }
  target.on("drain", onDrain);
  const stopWatching = finished(target, { readable: false }, error => {
    failure = error;
    onDrain();
  });
  try {
    if (target.writableNeedDrain) await drained();
    for await (const chunk of iterable) {
      if (!target.write(chunk)) await drained();
    }
    if (!ends) return;
    target.end();
    await finishedAsPromise(target, { readable: false, cleanup: true });
  } finally {
    stopWatching();
    target.removeListener("drain", onDrain);
  }
}

class Pipeline {
  #callback;
  #controller = null; // Made for the first stage that is a function.
  #signalListener;
  #destroyers = [];
  #cleanups = []; // Run after a success, so that the last stream can be used on as if nothing watched it.
  #pending = 0;
  #error;
  #value;

  constructor(signal, callback) {
    this.#callback = callback;
    if (signal) this.#signalListener = require("events").addAbortListener(signal, () => this.#fail(abortError(signal)));
  }

  #fail(error) {
    if (!this.#error || (isEcho(this.#error) && !isEcho(error)) || isPremature(this.#error)) this.#error = error;
    while (this.#destroyers.length > 0) this.#destroyers.shift()(this.#error);
    this.#release();
  }

  #release() {
    this.#signalListener?.[Symbol.dispose]();
    this.#controller?.abort();
  }

  // Gives the callback of one more thing that must end before the pipeline does.
  #expect() {
    this.#pending++;
    return error => {
      if (error) this.#fail(error);
      if (--this.#pending > 0) return;
      this.#release();
      if (!this.#error) for (const cleanup of this.#cleanups) cleanup();
      process.nextTick(this.#callback, this.#error, this.#value);
    };
  }

  #guard(stream, { isFirst, isLast, ends }) {
    const cleanups = [];
    if (ends) {
      let isDone = false;
      stream.on("close", () => (isDone = true));
      cleanups.push(finished(stream, { readable: !isLast, writable: !isFirst }, error => (isDone = !error)));
      this.#destroyers.push(error => isDone || destroyStream(stream, error));
    }
    const onError = error => error && !isEcho(error) && this.#fail(error);
    stream.on("error", onError);
    if (isLast && status.isReadable(stream))
      this.#cleanups.push(...cleanups, () => stream.removeListener("error", onError));
  }

  #pipe(source, target, { isLast, ends }) {
    const [onSourceDone, onTargetDone] = [this.#expect(), this.#expect()];
    let hasEnded = false;
    target.on("close", () => hasEnded || this.#fail(prematureClose()));
    source.pipe(target, { end: false });
    function end() {
      hasEnded = true;
      if (ends) target.end();
    }
    if (status.hasEnded(source)) process.nextTick(end);
    else source.once("end", end);
    finished(source, { readable: true, writable: false }, error => {
      // It may have closed with chunks still to give.
      const state = source._readableState;
      if (isPremature(error) && state?.ended && !state.errored)
        source.once("end", onSourceDone).once("error", onSourceDone);
      else onSourceDone(error);
    });
    if (!ends) return onTargetDone();
    const stopWatching = finished(target, { readable: false, writable: true }, onTargetDone);
    if (isLast && status.isReadable(target)) this.#cleanups.push(stopWatching);
  }

  #feed(source, target, place) {
    if (status.hasReadableSide(source)) return this.#pipe(source, target, place);
    const done = this.#expect();
    pump(toIterable(source), target, place.ends).then(() => done(), done);
  }

  // What the last function gives comes out of a stream, which `pipeline` returns.
  #drain(outcome, place) {
    const output = new PassThrough({ objectMode: true });
    const then = outcome?.then;
    if (typeof then === "function") {
      const done = this.#expect();
      const succeed = value => {
        this.#value = value;
        if (value !== undefined && value !== null) output.write(value);
        if (place.ends) output.end();
        done();
      };
      then.call(outcome, succeed, error => done(error ?? abortError()));
    } else if (outcome?.[Symbol.asyncIterator]) {
      const done = this.#expect();
      pump(outcome, output, place.ends).then(() => done(), done);
    } else {
      throw invalidReturn("AsyncIterable or Promise", "destination", outcome);
    }
    this.#guard(output, { ...place, ends: true });
    return output;
  }

  #call(stage, previous, place) {
    const context = { signal: (this.#controller ??= new AbortController()).signal };
    if (this.#error) this.#controller.abort();
    if (place.isFirst) {
      const source = stage(context);
      if (!status.isIterable(source)) throw invalidReturn("Iterable, AsyncIterable or Stream", "source", source);
      return source;
    }
    const outcome = stage(toIterable(previous), context);
    if (place.isLast) return this.#drain(outcome, place);
    if (!outcome?.[Symbol.asyncIterator])
      throw invalidReturn("AsyncIterable", `transform[${place.index - 1}]`, outcome);
    return outcome;
  }

  // Returns what the next stage reads from.
  add(stage, previous, place) {
    if (typeof stage === "function") return this.#call(stage, previous, place);
    if (!status.isStream(stage)) {
      if (place.isFirst && status.isIterable(stage)) return stage;
      const { duplexFrom, fromWebStream } = require("internal/stream/compose");
      stage = status.isWebStream(stage) ? fromWebStream(stage, { objectMode: true }) : duplexFrom(stage, "body");
    }
    if (stage._isStdio && place.isLast) place.ends = false;
    this.#guard(stage, place);
    if (!place.isFirst) this.#feed(previous, stage, place);
    return stage;
  }
}

function run(stages, options, callback) {
  if (stages.length === 1 && Array.isArray(stages[0])) stages = stages[0];
  if (stages.length < 2) throw missingArguments("streams");
  const pipeline = new Pipeline(checkSignal(options.signal), callback);
  return stages.reduce((previous, stage, index) => {
    const isLast = index === stages.length - 1;
    return pipeline.add(stage, previous, {
      index,
      isFirst: index === 0,
      isLast,
      ends: !isLast || options.end !== false,
    });
  }, undefined);
}

function pipeline(...stages) {
  const callback = checkType(stages.pop(), "streams[stream.length - 1]", "function");
  return run(stages, {}, callback);
}

function pipelineAsPromise(...stages) {
  return new Promise((resolve, reject) => {
    const last = stages.at(-1);
    const isStage = status.isStream(last) || status.isIterable(last) || status.isWebStream(last);
    const hasOptions = typeof last === "object" && last !== null && !isStage;
    const options = hasOptions ? stages.pop() : {};
    run(stages, options, (error, value) => (error ? reject(error) : resolve(value)));
  });
}

module.exports = { pipeline, pipelineAsPromise };
