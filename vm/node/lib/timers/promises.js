const { abortError } = require("internal/errors");

function wait(schedule, value, { signal, ref = true } = {}) {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw abortError(signal);
    const abort = () => {
      clearTimeout(timer);
      reject(abortError(signal));
    };
    const timer = schedule(() => {
      signal?.removeEventListener("abort", abort);
      resolve(value);
    });
    signal?.addEventListener("abort", abort);
    if (!ref) timer.unref();
  });
}

exports.setTimeout = (delay, value, options) => wait(action => setTimeout(action, delay), value, options);
exports.setImmediate = (value, options) => wait(setImmediate, value, options);
exports.setInterval = async function* (delay, value, options) {
  for (;;) yield exports.setTimeout(delay, value, options);
};
exports.scheduler = {
  wait: (delay, options) => exports.setTimeout(delay, undefined, options),
  yield: () => exports.setImmediate(),
};
