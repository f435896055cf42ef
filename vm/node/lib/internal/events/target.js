// https://dom.spec.whatwg.org/#events, for targets that have no parents.
const { checkSignal, checkType, coded, invalidThis, invalidType, missingArguments } = require("internal/errors");
const { defineMembers } = require("internal/objects");
const { checkThis, defineConstants, defineInterface, findInstance, isObject } = require("internal/web_interface");

const unstoppable = Symbol("unstoppable"); // An option of a listener that ignores stopImmediatePropagation.
const takesValue = Symbol("takesValue"); // An option of a listener that is given what `emitValue` was, and no event.

let stateOf, isEvent, registryOf;

class Event {
  #state;

  constructor(type, options = undefined) {
    if (arguments.length === 0) throw missingArguments("type");
    if (!isObject(options)) checkType(options ?? {}, "options", "object");
    this.#state = {
      type: `${type}`,
      bubbles: Boolean(options?.bubbles),
      cancelable: Boolean(options?.cancelable),
      composed: Boolean(options?.composed),
      timeStamp: process.uptime() * 1000,
      target: null,
      isTrusted: false,
      isDispatching: false,
      isInPassiveListener: false,
      isCanceled: false,
      stopsBubbling: false,
      stopsAtOnce: false,
    };
  }

  static {
    const hasState = value => isObject(value) && #state in value;
    isEvent = value => findInstance(value, hasState) !== undefined;
    stateOf = event => checkThis(event, hasState, "Event").#state;
  }

  initEvent(type, bubbles = false, cancelable = false) {
    if (arguments.length === 0) throw missingArguments("type");
    if (stateOf(this).isDispatching) return;
    Object.assign(stateOf(this), { type: `${type}`, bubbles: Boolean(bubbles), cancelable: Boolean(cancelable) });
  }
  stopImmediatePropagation() {
    stateOf(this).stopsAtOnce = stateOf(this).stopsBubbling = true;
  }
  preventDefault() {
    if (stateOf(this).cancelable && !stateOf(this).isInPassiveListener) stateOf(this).isCanceled = true;
  }
  stopPropagation() {
    stateOf(this).stopsBubbling = true;
  }
  composedPath() {
    return stateOf(this).isDispatching ? [stateOf(this).target] : [];
  }

  get currentTarget() {
    return stateOf(this).isDispatching ? stateOf(this).target : null;
  }
  get srcElement() {
    return stateOf(this).target;
  }
  get defaultPrevented() {
    return stateOf(this).isCanceled;
  }
  get returnValue() {
    return !stateOf(this).isCanceled;
  }
  get eventPhase() {
    return stateOf(this).isDispatching ? Event.AT_TARGET : Event.NONE;
  }
  get cancelBubble() {
    return stateOf(this).stopsBubbling;
  }
  set cancelBubble(value) {
    stateOf(this).stopsBubbling ||= Boolean(value);
  }
}
for (const name of ["type", "target", "bubbles", "cancelable", "composed", "timeStamp", "isTrusted"]) {
  Object.defineProperty(Event.prototype, name, {
    get() {
      return stateOf(this)[name];
    },
    configurable: true,
  });
}
defineInterface(Event, ["type", "defaultPrevented", "cancelable", "timeStamp"]);
defineConstants(Event, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 });

class CustomEvent extends Event {
  #detail;

  constructor(type, options = undefined) {
    if (arguments.length === 0) throw missingArguments("type");
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() {
    return checkThis(this, value => isObject(value) && #detail in value, "CustomEvent").#detail;
  }
}
defineInterface(CustomEvent);

// The listeners of one target.
class Registry {
  #types = new Map(); // For each, the listeners in order, and by callback those that capture and those that do not.
  #hasWarned = false;
  limit = require("events").defaultMaxListeners;
  onChange = null; // Gets the type and its new count.

  listeners(type) {
    return [...(this.#types.get(type)?.all ?? [])];
  }
  types() {
    return [...this.#types.keys()];
  }
  callbacks(type) {
    return this.listeners(type).map(listener => listener.callback);
  }
  find(type, callback, captures) {
    return this.#types.get(type)?.byCallback[Number(captures)].get(callback);
  }

  add(target, listener) {
    const { type } = listener;
    if (!this.#types.has(type)) this.#types.set(type, { all: new Set(), byCallback: [new Map(), new Map()] });
    const { all, byCallback } = this.#types.get(type);
    all.add(listener);
    byCallback[Number(listener.captures)].set(listener.callback, listener);
    if (this.limit > 0 && all.size > this.limit && !this.#hasWarned) this.#warnOfLeak(target, type, all.size);
    this.onChange?.(type, all.size);
  }

  remove(listener) {
    if (!listener || listener.isRemoved) return;
    listener.isRemoved = true;
    listener.leaveSignal?.();
    const { all, byCallback } = this.#types.get(listener.type);
    all.delete(listener);
    byCallback[Number(listener.captures)].delete(listener.callback);
    if (all.size === 0) this.#types.delete(listener.type);
    this.onChange?.(listener.type, all.size);
  }

  #warnOfLeak(target, type, count) {
    this.#hasWarned = true;
    const message =
      `Possible EventTarget memory leak detected. ${count} ${type} listeners added to ` +
      `${binding.inspect(target, { depth: -1 })}. MaxListeners is ${this.limit}. ` +
      "Use events.setMaxListeners() to increase limit";
    const fields = { name: "MaxListenersExceededWarning", target, type, count };
    process.emitWarning(defineMembers(new Error(message), fields));
  }
}

function checkedRegistryOf(target) {
  const registry = registryOf(target);
  if (!registry) throw invalidThis("EventTarget");
  return registry;
}

// False for null and undefined, which are ignored.
function checkListener(listener) {
  if (listener === null || listener === undefined) return false;
  if (!isObject(listener)) throw invalidType("listener", "an instance of EventListener", listener);
  return true;
}

function readOptions(options) {
  if (typeof options === "boolean") return { capture: options };
  return isObject(options) ? options : checkType(options ?? {}, "options", "object");
}

function throwLater(error) {
  process.nextTick(() => {
    throw error;
  });
}

function invoke(target, { callback }, event) {
  try {
    const outcome = typeof callback === "function" ? callback.call(target, event) : callback.handleEvent?.(event);
    if (typeof outcome?.then === "function") outcome.then(undefined, throwLater);
  } catch (error) {
    throwLater(error);
  }
}

function dispatch(target, event, value) {
  const registry = registryOf(target);
  const state = stateOf(event);
  state.target = target;
  state.isDispatching = true;
  for (const listener of registry.listeners(state.type)) {
    if (listener.isRemoved || (state.stopsAtOnce && !listener.isUnstoppable)) continue;
    if (listener.isOnce) registry.remove(listener);
    state.isInPassiveListener = listener.isPassive;
    invoke(target, listener, listener.takesValue ? value : event);
  }
  state.isDispatching = state.isInPassiveListener = state.stopsAtOnce = false;
  return !state.isCanceled;
}

class EventTarget {
  #registry = new Registry();

  static {
    const isTarget = value => isObject(value) && #registry in value;
    registryOf = value => findInstance(value, isTarget)?.#registry;
  }

  addEventListener(type, callback, options = undefined) {
    const registry = checkedRegistryOf(this);
    if (arguments.length < 2) throw missingArguments("type", "listener");
    const { capture, once, passive, signal, [unstoppable]: isUnstoppable } = readOptions(options);
    checkSignal(signal);
    if (!checkListener(callback)) {
      const message = `addEventListener called with ${callback} which has no effect.`;
      const fields = { name: "AddEventListenerArgumentTypeWarning", target: this, type };
      process.emitWarning(defineMembers(new Error(message), fields));
      return;
    }
    type = `${type}`;
    if (signal?.aborted || registry.find(type, callback, Boolean(capture))) return;
    const listener = {
      type,
      callback,
      captures: Boolean(capture),
      isOnce: Boolean(once),
      isPassive: Boolean(passive),
      isUnstoppable,
      takesValue: Boolean(options?.[takesValue]),
      isRemoved: false,
      leaveSignal: null,
    };
    if (signal) {
      const remove = () => registry.remove(listener);
      signal.addEventListener("abort", remove, { [unstoppable]: true });
      listener.leaveSignal = () => signal.removeEventListener("abort", remove);
    }
    registry.add(this, listener);
  }

  removeEventListener(type, callback, options = undefined) {
    const registry = checkedRegistryOf(this);
    if (arguments.length < 2) throw missingArguments("type", "listener");
    if (!checkListener(callback)) return;
    registry.remove(registry.find(`${type}`, callback, Boolean(isObject(options) ? options.capture : options)));
  }

  dispatchEvent(event) {
    checkedRegistryOf(this);
    if (arguments.length === 0) throw missingArguments("event");
    if (!isEvent(event)) throw invalidType("event", "an instance of Event", event);
    if (stateOf(event).isDispatching) {
      throw coded(Error, "ERR_EVENT_RECURSION", `The event "${event.type}" is already being dispatched`);
    }
    return dispatch(this, event, event);
  }
}
defineInterface(EventTarget, []);

// Dispatches an event that comes from the host.
function fire(target, type) {
  const event = new Event(type);
  stateOf(event).isTrusted = true;
  dispatch(target, event, event);
}

// The event is made only if some listener needs it. Says whether there was any listener.
function emitValue(target, type, value, makeEvent) {
  const registry = registryOf(target);
  const listeners = registry.listeners(type);
  if (listeners.some(listener => !listener.takesValue)) {
    const event = makeEvent();
    stateOf(event).isTrusted = true;
    dispatch(target, event, value);
    return true;
  }
  for (const listener of listeners) {
    if (listener.isRemoved) continue;
    if (listener.isOnce) registry.remove(listener);
    invoke(target, listener, value);
  }
  return listeners.length > 0;
}

// A property such as `onabort`. Its place among the listeners is decided when it is first set.
function defineHandler(prototype, type) {
  const handlers = new WeakMap();
  function callHandler(event) {
    const handler = handlers.get(registryOf(this));
    return typeof handler === "function" ? handler.call(this, event) : undefined;
  }
  Object.defineProperty(prototype, `on${type}`, {
    get() {
      return handlers.get(registryOf(this)) ?? null;
    },
    set(handler) {
      handlers.set(checkedRegistryOf(this), handler);
      if (typeof handler === "function") this.addEventListener(type, callHandler);
      else this.removeEventListener(type, callHandler);
    },
    enumerable: true,
    configurable: true,
  });
}

module.exports = {
  CustomEvent,
  defineHandler,
  emitValue,
  Event,
  EventTarget,
  fire,
  registryOf,
  takesValue,
  unstoppable,
};
