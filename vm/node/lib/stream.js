const { abortError, checkType, coded, withMissing } = require("internal/errors");
const { customPromisify, once } = require("internal/objects");
const { addAbortSignal, finished, Stream } = require("internal/stream/base");
const { Duplex, PassThrough, Transform } = require("internal/stream/duplex");
const Readable = require("internal/stream/readable");
const { Writable } = require("internal/stream/writable");

const isStream = value => typeof value?.on === "function" && typeof (value.pipe ?? value.write) === "function";

// A stage is a stream, an iterable, or a function of the stage before it. The first failure destroys them all.
function runPipeline(stages, options, callback) {
  if (!(stages.length >= 2)) throw coded(TypeError, "ERR_MISSING_ARGS", 'The "streams" argument must be specified');
  const streams = [];
  let pending = 0,
    outcome;
  const report = once(error => {
    for (const stream of error ? streams : []) {
      if (!stream._isStdio) stream.destroy?.(error);
    }
    process.nextTick(callback, error, outcome);
  });
  const track = () => {
    pending++;
    return error => (error || --pending === 0) && report(error || undefined);
  };
  options.signal?.addEventListener("abort", () => report(abortError(options.signal)));

  return stages.reduce((previous, stage, index) => {
    const isLast = index === stages.length - 1,
      isFed = index > 0 && isStream(stage);
    if (typeof stage === "function") stage = index === 0 ? stage(options) : stage(previous, options);
    if (isLast && typeof stage?.then === "function") {
      const done = track();
      stage.then(value => done(void (outcome = value)), report);
      return stage;
    }
    const stream = isStream(stage) ? stage : Readable.from(stage);
    const staysOpen = isLast && (options.end === false || stream._isStdio);
    streams.push(stream);
    if (staysOpen) stream.on("error", report);
    else finished(stream, { readable: !isLast || !isFed, writable: isFed }, track());
    if (isFed) previous.pipe(stream, { end: !staysOpen });
    else if (isLast) stream.resume();
    return stream;
  }, undefined);
}

function pipeline(...stages) {
  const callback = checkType(stages.pop(), "callback", "function");
  return runPipeline(stages.length === 1 ? stages[0] : stages, {}, callback);
}

const promiseOf = start =>
  new Promise((resolve, reject) => start((error, value) => (error ? reject(error) : resolve(value))));

const promises = {
  finished: (stream, options) => promiseOf(done => finished(stream, options, done)),
  pipeline(...stages) {
    const options = stages.at(-1)?.constructor === Object && !isStream(stages.at(-1)) ? stages.pop() : {};
    return promiseOf(done => runPipeline(stages.length === 1 ? stages[0] : stages, options, done));
  },
};
finished[customPromisify] = promises.finished;
pipeline[customPromisify] = promises.pipeline;

withMissing("stream.Duplex", "from", Duplex);
for (const Class of [Duplex, Readable, Writable]) withMissing(`stream.${Class.name}`, "fromWeb toWeb", Class);

module.exports = Object.assign(withMissing("stream", "compose duplexPair setDefaultHighWaterMark", Stream), {
  addAbortSignal,
  Duplex,
  finished,
  PassThrough,
  pipeline,
  promises,
  Readable,
  Stream,
  Transform,
  Writable,
  getDefaultHighWaterMark: objectMode => new Readable({ objectMode }).readableHighWaterMark,
  destroy: (stream, error) => void stream.destroy(error ?? abortError()),
  isDestroyed: stream => Boolean(stream?.destroyed),
  isDisturbed: stream => Boolean(stream?.readableDidRead || stream?.readableAborted),
  isErrored: stream => Boolean(stream?.errored),
  isReadable: stream => Boolean(stream?.readable),
  isWritable: stream => Boolean(stream?.writable),
});
