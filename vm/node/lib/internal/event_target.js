// The web's events, and aborting.
const { invalidType } = require("internal/errors");

const LEGACY_CODES = {
  InvalidCharacterError: 5,
  NotFoundError: 8,
  NotSupportedError: 9,
  InvalidStateError: 11,
  SyntaxError: 12,
  AbortError: 20,
  QuotaExceededError: 22,
  TimeoutError: 23,
  DataCloneError: 25,
};
const isStopped = Symbol("isStopped"),
  abort = Symbol("abort");

class DOMException extends Error {
  #name;

  constructor(message = "", name = "Error") {
    super(message);
    this.#name = `${name}`;
    this.stack = this.stack.replace("Error", this.#name);
  }

  get name() {
    return this.#name;
  }
  get code() {
    return LEGACY_CODES[this.#name] ?? 0;
  }
}

class Event {
  constructor(type, { bubbles = false, cancelable = false, composed = false } = {}) {
    Object.assign(this, {
      type: `${type}`,
      bubbles,
      cancelable,
      composed,
      defaultPrevented: false,
      target: null,
      currentTarget: null,
      timeStamp: performance.now(),
    });
  }

  preventDefault() {
    this.defaultPrevented = this.cancelable;
  }
  stopPropagation() {
    this.cancelBubble = true;
  }
  stopImmediatePropagation() {
    this[isStopped] = true;
  }
}

class CustomEvent extends Event {
  constructor(type, options = {}) {
    super(type, options);
    this.detail = options.detail ?? null;
  }
}

class EventTarget {
  #listeners = new Map(); // For each type, a Map from a listener to whether it is for once only.

  addEventListener(type, listener, options) {
    if (!listener || options?.signal?.aborted) return;
    if (!this.#listeners.has(type)) this.#listeners.set(type, new Map());
    this.#listeners.get(type).set(listener, Boolean(options?.once));
    options?.signal?.addEventListener("abort", () => this.removeEventListener(type, listener));
  }

  removeEventListener(type, listener) {
    this.#listeners.get(type)?.delete(listener);
  }

  dispatchEvent(event) {
    if (!(event instanceof Event)) throw invalidType("event", "an instance of Event", event);
    event.target = event.currentTarget = this;
    const listeners = this.#listeners.get(event.type) ?? [];
    for (const [listener, isOnce] of [...listeners]) {
      if (event[isStopped] || !listeners.has(listener)) continue;
      if (isOnce) listeners.delete(listener);
      try {
        if (typeof listener === "function") listener.call(this, event);
        else listener.handleEvent(event);
      } catch (error) {
        process.nextTick(() => {
          throw error;
        });
      }
    }
    event.currentTarget = null;
    return !event.defaultPrevented;
  }
}

class AbortSignal extends EventTarget {
  aborted = false;
  reason = undefined;

  static abort(reason) {
    return new AbortSignal()[abort](reason);
  }

  static timeout(delay) {
    const signal = new AbortSignal();
    const expire = () => signal[abort](new DOMException("The operation was aborted due to timeout", "TimeoutError"));
    setTimeout(expire, delay).unref();
    return signal;
  }

  static any(sources) {
    const signal = new AbortSignal();
    for (const source of sources) {
      if (source.aborted) return signal[abort](source.reason);
      source.addEventListener("abort", () => signal[abort](source.reason));
    }
    return signal;
  }

  throwIfAborted() {
    if (this.aborted) throw this.reason;
  }

  [abort](reason = new DOMException("This operation was aborted", "AbortError")) {
    if (this.aborted) return this;
    Object.assign(this, { aborted: true, reason });
    if (this.onabort) this.addEventListener("abort", this.onabort);
    this.dispatchEvent(new Event("abort"));
    return this;
  }
}

class AbortController {
  signal = new AbortSignal();

  abort(reason) {
    this.signal[abort](reason);
  }
}

module.exports = { AbortController, AbortSignal, CustomEvent, DOMException, Event, EventTarget };
