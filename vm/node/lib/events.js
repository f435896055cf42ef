const { abortError, checkType, coded, outOfRange } = require("internal/errors");

const errorMonitor = Symbol("events.errorMonitor"),
  captureRejectionSymbol = Symbol.for("nodejs.rejection"),
  capturesRejections = Symbol("kCapture");

// Packages read `_events`, so it has Node's form: under each name one listener, or an Array that is never changed.
function EventEmitter(options) {
  if (!Object.hasOwn(this, "_events")) this._events = Object.create(null);
  this._eventsCount ??= 0;
  this._maxListeners ??= undefined;
  if (options?.captureRejections ?? EventEmitter.captureRejections) this[capturesRejections] = true;
}

function listOf(emitter, type) {
  const known = emitter._events?.[type];
  return typeof known === "function" ? [known] : (known ?? []);
}

function store(emitter, type, list) {
  const events = (emitter._events ??= Object.create(null));
  emitter._eventsCount = (emitter._eventsCount ?? 0) + (list.length > 0) - (type in events);
  if (list.length === 0) delete events[type];
  else events[type] = list.length === 1 ? list[0] : list;
}

function add(emitter, type, listener, isFirst) {
  checkType(listener, "listener", "function");
  if (emitter._events?.newListener) emitter.emit("newListener", type, listener.listener ?? listener);
  const list = listOf(emitter, type);
  store(emitter, type, isFirst ? [listener, ...list] : [...list, listener]);
  return emitter;
}

function onlyOnce(emitter, type, listener) {
  let hasFired = false;
  function wrapper(...values) {
    if (hasFired) return undefined;
    hasFired = true;
    emitter.removeListener(type, wrapper);
    return listener.apply(emitter, values);
  }
  wrapper.listener = checkType(listener, "listener", "function");
  return wrapper;
}

function unhandled(context) {
  if (context instanceof Error) return context;
  return coded(Error, "ERR_UNHANDLED_ERROR", `Unhandled error. (${binding.inspect(context, {})})`, { context });
}

function captureRejection(emitter, outcome, type, values) {
  const report = error =>
    emitter[captureRejectionSymbol]
      ? emitter[captureRejectionSymbol](error, type, ...values)
      : emitter.emit("error", error);
  if (type !== "error" && typeof outcome?.then === "function")
    outcome.then(undefined, error => process.nextTick(report, error));
}

const methods = {
  on(type, listener) {
    return add(this, type, listener, false);
  },
  prependListener(type, listener) {
    return add(this, type, listener, true);
  },
  once(type, listener) {
    return this.on(type, onlyOnce(this, type, listener));
  },
  prependOnceListener(type, listener) {
    return this.prependListener(type, onlyOnce(this, type, listener));
  },
  listeners(type) {
    return listOf(this, type).map(listener => listener.listener ?? listener);
  },
  rawListeners(type) {
    return [...listOf(this, type)];
  },
  listenerCount(type) {
    return listOf(this, type).length;
  },
  eventNames() {
    return Reflect.ownKeys(this._events ?? {});
  },
  getMaxListeners() {
    return this._maxListeners ?? EventEmitter.defaultMaxListeners;
  },

  setMaxListeners(count) {
    if (!(checkType(count, "setMaxListeners", "number") >= 0)) throw outOfRange("setMaxListeners", ">= 0", count);
    this._maxListeners = count;
    return this;
  },
  emit(type, ...values) {
    if (type === "error" && this._events?.[errorMonitor]) this.emit(errorMonitor, ...values);
    const list = listOf(this, type);
    if (type === "error" && list.length === 0) throw unhandled(values[0]);
    for (const listener of list) {
      const outcome = listener.apply(this, values);
      if (outcome !== undefined && this[capturesRejections]) captureRejection(this, outcome, type, values);
    }
    return list.length > 0;
  },
  removeListener(type, listener) {
    checkType(listener, "listener", "function");
    const list = listOf(this, type);
    const index = list.findLastIndex(known => known === listener || known.listener === listener);
    if (index < 0) return this;
    store(this, type, list.toSpliced(index, 1));
    if (this._events.removeListener) this.emit("removeListener", type, listener.listener ?? listener);
    return this;
  },
  removeAllListeners(...types) {
    if (types.length === 0) types = [...this.eventNames().filter(type => type !== "removeListener"), "removeListener"];
    for (const type of types) {
      for (const listener of listOf(this, type).toReversed()) this.removeListener(type, listener);
    }
    return this;
  },
};
Object.assign(EventEmitter.prototype, methods, { addListener: methods.on, off: methods.removeListener });

// Listens to an emitter or an EventTarget until the function that it returns is called.
function subscribe(source, type, listener, onError, signal) {
  const isEmitter = typeof source.on === "function";
  const onAbort = () => onError(abortError(signal));
  const change = (emitterMethod, targetMethod) => {
    source[isEmitter ? emitterMethod : targetMethod](type, listener);
    if (isEmitter && type !== "error") source[emitterMethod]("error", onError);
    signal?.[targetMethod]("abort", onAbort);
  };
  if (signal?.aborted) throw abortError(signal);
  change("on", "addEventListener");
  return () => change("removeListener", "removeEventListener");
}

function once(source, type, { signal } = {}) {
  return new Promise((resolve, reject) => {
    const settle = (action, value) => {
      stop();
      action(value);
    };
    const stop = subscribe(
      source,
      type,
      (...values) => settle(resolve, values),
      error => settle(reject, error),
      signal,
    );
  });
}

function on(source, type, { signal, close = [] } = {}) {
  const queue = [];
  let wake, ending;
  const end = outcome => {
    ending ??= outcome;
    stop();
    wake?.();
  };
  const receive = (...values) => {
    queue.push(values);
    wake?.();
  };
  const stop = subscribe(source, type, receive, error => end({ error }), signal);
  for (const name of close) source.once(name, () => end({}));
  return (async function* () {
    try {
      while (queue.length > 0 || !ending) {
        if (queue.length > 0) yield queue.shift();
        else
          await new Promise(resolve => {
            wake = resolve;
          });
      }
      if ("error" in ending) throw ending.error;
    } finally {
      stop();
    }
  })();
}

function addAbortListener(signal, listener) {
  if (signal.aborted) queueMicrotask(listener);
  else signal.addEventListener("abort", listener, { once: true });
  return { [Symbol.dispose]: () => signal.removeEventListener("abort", listener) };
}

module.exports = Object.assign(EventEmitter, {
  EventEmitter,
  addAbortListener,
  captureRejections: false,
  captureRejectionSymbol,
  defaultMaxListeners: 10,
  errorMonitor,
  on,
  once,
  listenerCount: (emitter, type) => listOf(emitter, type).length,
  getEventListeners: (emitter, type) => emitter.listeners(type),
  getMaxListeners: emitter => emitter.getMaxListeners?.() ?? EventEmitter.defaultMaxListeners,
  setMaxListeners(count, ...emitters) {
    if (emitters.length === 0) EventEmitter.defaultMaxListeners = count;
    for (const emitter of emitters) emitter.setMaxListeners?.(count);
  },
});
