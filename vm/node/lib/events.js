// EventEmitter.
//
// Packages read `_events`, so it has Node's form: under each name one listener, or an Array of them.
const { checkNumber, checkType, coded, invalidType } = require("internal/errors");
const dispatch = require("internal/events/dispatch");
const { defineLazily, defineMembers } = require("internal/objects");

const { callListener, captureRejection, captureRejectionSymbol, capturesRejections } = dispatch;

const errorMonitor = Symbol("events.errorMonitor");

let defaultMaxListeners = 10;

function EventEmitter(options) {
  EventEmitter.init.call(this, options);
}

EventEmitter.init = function (options) {
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) forgetAll(this);
  this._maxListeners ||= undefined;
  this[capturesRejections] = options?.captureRejections
    ? checkType(options.captureRejections, "options.captureRejections", "boolean")
    : EventEmitter.prototype[capturesRejections];
};

function forgetAll(emitter) {
  emitter._events = { __proto__: null };
  emitter._eventsCount = 0;
}

function forget(emitter, type) {
  emitter._eventsCount--;
  delete emitter._events[type];
}

function listOf(emitter, type) {
  const known = emitter._events?.[type];
  return typeof known === "function" ? [known] : (known ?? []);
}

const limitOf = emitter => emitter._maxListeners ?? EventEmitter.defaultMaxListeners;

function warnOfLeak(emitter, type, count) {
  const message =
    `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to ` +
    `${binding.inspect(emitter, { depth: -1 })}. MaxListeners is ${limitOf(emitter)}. ` +
    "Use emitter.setMaxListeners() to increase limit";
  process.emitWarning(defineMembers(new Error(message), { name: "MaxListenersExceededWarning", emitter, type, count }));
}

function add(emitter, type, listener, isFirst) {
  checkType(listener, "listener", "function");
  if (emitter._events === undefined) forgetAll(emitter);
  if (emitter._events.newListener !== undefined) emitter.emit("newListener", type, listener.listener ?? listener);
  const events = emitter._events;
  let list = events[type];
  if (list === undefined) {
    events[type] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  if (typeof list === "function") list = events[type] = [list];
  if (isFirst) list.unshift(listener);
  else list.push(listener);
  const limit = limitOf(emitter);
  if (limit > 0 && list.length > limit && !list.warned) {
    list.warned = true;
    warnOfLeak(emitter, type, list.length);
  }
  return emitter;
}

function onlyOnce(emitter, type, listener) {
  let hasFired = false;
  function onceWrapper(...values) {
    if (hasFired) return undefined;
    hasFired = true;
    emitter.removeListener(type, onceWrapper);
    return callListener(listener, emitter, values);
  }
  onceWrapper.listener = checkType(listener, "listener", "function");
  return onceWrapper;
}

// If a listener was added twice, the later one is removed, so the search runs backwards. A wrapper made by `once` is in
// the list only once, and is usually first when it removes itself. To seek those forwards keeps `emit` from being
// quadratic.
function indexToRemove(list, listener) {
  if (listener.listener !== undefined) {
    const index = list.indexOf(listener);
    if (index >= 0) return index;
  }
  let index = list.length - 1;
  while (index >= 0 && list[index] !== listener && list[index].listener !== listener) index--;
  return index;
}

function unhandled(context) {
  if (context instanceof Error) return context;
  let shown;
  try {
    shown = binding.inspect(context, {});
  } catch {
    shown = context;
  }
  return coded(Error, "ERR_UNHANDLED_ERROR", `Unhandled error. (${shown})`, { context });
}

const methods = {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,

  setMaxListeners(count) {
    this._maxListeners = checkNumber(count, "setMaxListeners", 0);
    return this;
  },
  getMaxListeners() {
    return limitOf(this);
  },

  emit(type, ...values) {
    if (type === "error" && this._events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...values);
    const known = this._events?.[type];
    if (known === undefined) {
      if (type === "error") throw unhandled(values[0]);
      return false;
    }
    if (typeof known === "function") {
      const outcome = callListener(known, this, values);
      if (typeof outcome === "object") captureRejection(this, outcome, type, values);
      return true;
    }
    const listeners = known.slice(); // A listener may add or remove others.
    for (let index = 0; index < listeners.length; index++) {
      const outcome = callListener(listeners[index], this, values);
      if (typeof outcome === "object") captureRejection(this, outcome, type, values);
    }
    return true;
  },

  addListener(type, listener) {
    return add(this, type, listener, false);
  },
  prependListener(type, listener) {
    return add(this, type, listener, true);
  },
  once(type, listener) {
    this.on(type, onlyOnce(this, type, listener));
    return this;
  },
  prependOnceListener(type, listener) {
    this.prependListener(type, onlyOnce(this, type, listener));
    return this;
  },

  removeListener(type, listener) {
    checkType(listener, "listener", "function");
    const list = listOf(this, type);
    const index = indexToRemove(list, listener);
    if (index < 0) return this;
    const removed = list[index];
    if (index === 0) list.shift();
    else list.splice(index, 1);
    if (list.length === 0) forget(this, type);
    else if (list.length === 1) this._events[type] = list[0];
    if (this._events.removeListener !== undefined) this.emit("removeListener", type, removed.listener ?? removed);
    return this;
  },
  removeAllListeners(type) {
    if (this._events === undefined) return this;
    const isWatched = this._events.removeListener !== undefined;
    if (arguments.length === 0) {
      const names = isWatched ? Reflect.ownKeys(this._events).filter(name => name !== "removeListener") : [];
      for (const name of names) this.removeAllListeners(name);
      if (isWatched) this.removeAllListeners("removeListener");
      forgetAll(this);
    } else if (isWatched) {
      for (const listener of listOf(this, type).toReversed()) this.removeListener(type, listener);
    } else if (this._events[type] !== undefined) {
      forget(this, type);
    }
    return this;
  },

  listeners(type) {
    return listOf(this, type).map(listener => listener.listener ?? listener);
  },
  rawListeners(type) {
    return listOf(this, type).slice();
  },
  listenerCount(type, listener) {
    if (listener !== undefined && listener !== null) {
      return listOf(this, type).filter(known => known === listener || known.listener === listener).length;
    }
    const known = this._events?.[type];
    return known === undefined ? 0 : typeof known === "function" ? 1 : known.length;
  },
  eventNames() {
    return this._eventsCount > 0 ? Reflect.ownKeys(this._events) : [];
  },
};
Object.assign(EventEmitter.prototype, methods, { on: methods.addListener, off: methods.removeListener });
Object.defineProperty(EventEmitter.prototype, capturesRejections, { value: false, writable: true });
dispatch.setOrdinaryEmit(methods.emit);

// The functions below serve an EventTarget as well as an emitter.
function registryOf(target, name) {
  const registry = require("internal/events/target").registryOf(target);
  if (!registry) throw invalidType(name, "an instance of EventEmitter or EventTarget", target);
  return registry;
}

const statics = {
  EventEmitter,
  captureRejectionSymbol,
  errorMonitor,
  usingDomains: false,

  get captureRejections() {
    return EventEmitter.prototype[capturesRejections];
  },
  set captureRejections(value) {
    EventEmitter.prototype[capturesRejections] = checkType(value, "EventEmitter.captureRejections", "boolean");
  },
  get defaultMaxListeners() {
    return defaultMaxListeners;
  },
  set defaultMaxListeners(count) {
    defaultMaxListeners = checkNumber(count, "defaultMaxListeners", 0);
  },

  listenerCount(emitter, type) {
    return (typeof emitter.listenerCount === "function" ? emitter : methods).listenerCount.call(emitter, type);
  },
  getEventListeners(emitter, type) {
    if (typeof emitter?.listeners === "function") return emitter.listeners(type);
    return registryOf(emitter, "emitter").callbacks(type);
  },
  getMaxListeners(emitter) {
    return typeof emitter?.getMaxListeners === "function" ? limitOf(emitter) : registryOf(emitter, "emitter").limit;
  },
  setMaxListeners(count = defaultMaxListeners, ...targets) {
    checkNumber(count, "setMaxListeners", 0);
    if (targets.length === 0) defaultMaxListeners = count;
    for (const target of targets) {
      if (typeof target?.setMaxListeners === "function") target.setMaxListeners(count);
      else registryOf(target, "eventTargets").limit = count;
    }
  },
};
defineMembers(EventEmitter, statics);

module.exports = defineLazily(EventEmitter, {
  addAbortListener: () => require("internal/events/waiting").addAbortListener,
  EventEmitterAsyncResource: () => require("internal/events/async_resource"),
  on: () => require("internal/events/waiting").on,
  once: () => require("internal/events/waiting").once,
});
