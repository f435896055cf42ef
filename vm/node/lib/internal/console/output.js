// How a console writes to a stream.

function ignore() {}

const isStackOverflow = error => error instanceof RangeError && error.message === "Maximum call stack size exceeded";

// The error of a failed write is emitted after its callback, and must then find a listener.
const swallowers = new WeakMap();
function swallowerFor(stream) {
  if (!swallowers.has(stream)) {
    swallowers.set(stream, error => {
      if (error && !stream._writableState?.errorEmitted && stream.listenerCount("error") === 0) {
        stream.once("error", ignore);
      }
    });
  }
  return swallowers.get(stream);
}

function write(stream, text, ignoresErrors) {
  // Output to a standard stream is never lost in silence.
  if (!ignoresErrors || stream._isStdio) return void stream.write(text);
  const needsGuard = stream.listenerCount?.("error") === 0;
  try {
    if (needsGuard) stream.on("error", ignore);
    stream.write(text, swallowerFor(stream));
  } catch (error) {
    if (isStackOverflow(error)) throw error;
  } finally {
    if (needsGuard) stream.removeListener("error", ignore);
  }
}

module.exports = {
  write,
  get _stdout() {
    return process.stdout;
  },
  get _stderr() {
    return process.stderr;
  },
};
