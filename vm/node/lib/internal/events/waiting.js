// Waiting for the events of an emitter, an EventTarget or an AbortSignal.
const { abortError, checkInteger, checkGivenSignal, checkSignal, checkType, invalidType } = require("internal/errors");
const { unstoppable } = require("internal/events/target");

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);

// Listeners that are all removed together.
class Subscriptions {
  #removers = [];

  add(source, type, listener, options) {
    if (typeof source?.on === "function") {
      source.on(type, listener);
      // Some packages pass a wrapper that can only add listeners.
      this.#removers.push(() => source.removeListener?.(type, listener));
    } else if (typeof source?.addEventListener === "function") {
      source.addEventListener(type, listener, options);
      this.#removers.push(() => source.removeEventListener(type, listener));
    } else {
      throw invalidType("emitter", "an instance of EventEmitter", source);
    }
  }

  // The "error" of an EventTarget means nothing special.
  addFailures(source, type, signal, onFailure) {
    if (type !== "error" && typeof source.on === "function") this.add(source, "error", onFailure);
    if (signal) this.add(signal, "abort", () => onFailure(abortError(signal)), { [unstoppable]: true });
  }

  clear() {
    for (const remove of this.#removers.splice(0)) remove();
  }
}

function signalFrom(options) {
  const signal = checkSignal(checkType(options, "options", "object").signal);
  if (signal?.aborted) throw abortError(signal);
  return signal;
}

async function once(source, type, options = {}) {
  const signal = signalFrom(options);
  return new Promise((resolve, reject) => {
    const subscriptions = new Subscriptions();
    subscriptions.add(source, type, (...values) => {
      subscriptions.clear();
      resolve(values);
    });
    subscriptions.addFailures(source, type, signal, error => {
      subscriptions.clear();
      reject(error);
    });
  });
}

// An asynchronous iterator of each event's arguments, or of only the first. The source is paused while too many wait.
function iterate(source, type, options, wantsFirstOnly) {
  const signal = signalFrom(options);
  const high = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  const low = options.lowWaterMark ?? options.lowWatermark ?? 1;
  checkInteger(high, "options.highWaterMark", 1);
  checkInteger(low, "options.lowWaterMark", 1);

  const subscriptions = new Subscriptions();
  const events = []; // That nobody has asked for yet.
  const requests = []; // That no event has come for yet.
  let failure = null;
  let isPaused = false;
  let hasEnded = false;

  function receive(value) {
    if (requests.length > 0) return requests.shift().resolve({ value, done: false });
    events.push(value);
    if (isPaused || events.length <= high) return;
    isPaused = true;
    source.pause();
  }
  function end() {
    hasEnded = true;
    subscriptions.clear();
    for (const request of requests.splice(0)) request.resolve({ value: undefined, done: true });
    return Promise.resolve({ value: undefined, done: true });
  }
  function fail(error) {
    if (requests.length > 0) requests.shift().reject(error);
    else failure = { error };
    end();
  }

  subscriptions.add(source, type, wantsFirstOnly ? receive : (...values) => receive(values));
  subscriptions.addFailures(source, type, signal, fail);
  for (const name of options.close ?? []) subscriptions.add(source, name, end);

  return {
    __proto__: AsyncIteratorPrototype,
    next() {
      if (events.length > 0) {
        const value = events.shift();
        if (isPaused && events.length < low && !hasEnded) {
          isPaused = false;
          source.resume();
        }
        return Promise.resolve({ value, done: false });
      }
      if (failure) {
        const { error } = failure;
        failure = null;
        return Promise.reject(error);
      }
      return hasEnded ? end() : new Promise((resolve, reject) => requests.push({ resolve, reject }));
    },
    return: end,
    [Symbol.for("nodejs.watermarkData")]: {
      low,
      high,
      get size() {
        return events.length;
      },
      get isPaused() {
        return isPaused;
      },
    },
    throw(error) {
      if (!(error instanceof Error)) throw invalidType("EventEmitter.AsyncIterator", "an instance of Error", error);
      fail(error);
    },
  };
}

function on(source, type, options = {}) {
  return iterate(source, type, options, false);
}

// No other listener can keep this one from being called.
function addAbortListener(signal, listener) {
  checkGivenSignal(signal, "signal");
  checkType(listener, "listener", "function");
  if (signal.aborted) queueMicrotask(() => listener());
  else signal.addEventListener("abort", listener, { once: true, [unstoppable]: true });
  return { __proto__: null, [Symbol.dispose]: () => signal.removeEventListener("abort", listener) };
}

module.exports = { addAbortListener, iterate, on, once };
