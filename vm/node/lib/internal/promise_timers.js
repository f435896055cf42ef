// Timers as promises. Bad arguments reject, and do not throw.
const { abortError, checkSignal, checkType } = require("internal/errors");

function readOptions(options = {}) {
  const { signal, ref = true } = checkType(options, "options", "object");
  checkSignal(signal);
  checkType(ref, "options.ref", "boolean");
  if (signal?.aborted) throw abortError(signal);
  return { signal, ref };
}

function checkDelay(delay) {
  return delay === undefined ? delay : checkType(delay, "delay", "number");
}

// A listener that stops the event's propagation cannot keep the timer from being cancelled.
function onAbort(signal, action) {
  return signal ? require("events").addAbortListener(signal, action) : undefined;
}

function wait(schedule, value, options) {
  return new Promise((resolve, reject) => {
    const { signal, ref } = readOptions(options);
    const timer = schedule(() => {
      listener?.[Symbol.dispose]();
      resolve(value);
    });
    if (!ref) timer.unref();
    const listener = onAbort(signal, () => {
      timer[Symbol.dispose]();
      reject(abortError(signal));
    });
  });
}

// On top of these functions, which are the real ones or mocks.
exports.createPromiseTimers = ({ setTimeout, setImmediate, setInterval, clearInterval }) => ({
  setTimeout: (delay, value, options) => wait(action => setTimeout(action, checkDelay(delay)), value, options),
  setImmediate: (value, options) => wait(setImmediate, value, options),

  // The periods that pass while the consumer is busy are not lost.
  async *setInterval(delay, value, options) {
    const { signal, ref } = readOptions(options);
    let dueCount = 0;
    let wake;
    const timer = setInterval(() => {
      dueCount++;
      wake?.();
    }, checkDelay(delay));
    if (!ref) timer.unref();
    const listener = onAbort(signal, () => {
      clearInterval(timer);
      wake?.();
    });
    try {
      while (dueCount > 0 || !signal?.aborted) {
        if (dueCount === 0) await new Promise(resolve => (wake = resolve));
        for (; dueCount > 0; dueCount--) yield value;
      }
      throw abortError(signal);
    } finally {
      clearInterval(timer);
      listener?.[Symbol.dispose]();
    }
  },
});
