// Timers and a Date whose time moves only when a test says so.
const { checkArray, checkType, coded, invalidType, invalidValue } = require("internal/errors");
const { customPromisify } = require("internal/objects");
const { createPromiseTimers } = require("internal/promise_timers");

const APIS = ["setTimeout", "setInterval", "setImmediate", "Date"];
const LONGEST_DELAY = 2 ** 31 - 1;

class MockTimer {
  #isReferenced = true;

  constructor(clock, action, delay, period) {
    Object.assign(this, { clock, action, delay, period, id: ++clock.lastId });
    this.refresh();
  }

  refresh() {
    this.due = this.clock.now + this.delay;
    this.clock.waiting.set(this.id, this);
    return this;
  }
  close() {
    this.clock.waiting.delete(this.id);
    return this;
  }
  ref() {
    this.#isReferenced = true;
    return this;
  }
  unref() {
    this.#isReferenced = false;
    return this;
  }
  hasRef() {
    return this.#isReferenced;
  }
  [Symbol.dispose]() {
    this.close();
  }
  [Symbol.toPrimitive]() {
    return this.id;
  }
}

const isEarlier = (timer, other) => (timer.due - other.due || timer.id - other.id) < 0;

function functionsFor(clock) {
  const start = (callback, values, delay, period) => {
    checkType(callback, "callback", "function");
    return new MockTimer(clock, () => callback(...values), delay, period);
  };
  const toDelay = delay => (delay > LONGEST_DELAY ? 1 : Math.max(Number(delay) || 0, 0));
  // A real timer may have been set before these took over.
  const clearing = clearReal => timer => {
    const own = timer instanceof MockTimer ? timer : typeof timer !== "object" && clock.waiting.get(Number(timer));
    return void (own ? own.close() : clearReal(timer));
  };
  return {
    setTimeout: (callback, delay, ...values) => start(callback, values, toDelay(delay)),
    setInterval: (callback, delay, ...values) => start(callback, values, toDelay(delay) || 1, toDelay(delay) || 1),
    setImmediate: (callback, ...values) => start(callback, values, -1), // Before any timeout.
    clearTimeout: clearing(clearTimeout),
    clearInterval: clearing(clearInterval),
    clearImmediate: clearing(clearImmediate),
  };
}

function dateFor(clock) {
  const own = { now: () => clock.now, isMock: true, toString: () => `${Date}` };
  return new Proxy(Date, {
    apply: () => `${new Date(clock.now)}`,
    construct: (target, values, newTarget) =>
      Reflect.construct(Date, values.length > 0 ? values : [clock.now], newTarget),
    get: (target, key) => (Object.hasOwn(own, key) ? own[key] : target[key]),
  });
}

function checkTime(time, name) {
  if (!(checkType(time, name, "number") >= 0)) throw invalidValue(name, time, "must be a positive integer");
  return time;
}

class MockTimers {
  #clock; // Undefined unless they are enabled.
  #replaced = [];

  #replace(holder, name, value) {
    const descriptor = Object.getOwnPropertyDescriptor(holder, name);
    this.#replaced.push([holder, name, descriptor]);
    Object.defineProperty(holder, name, {
      value,
      writable: true,
      configurable: true,
      enumerable: descriptor.enumerable,
    });
  }

  #enabledClock() {
    if (this.#clock) return this.#clock;
    throw coded(
      Error,
      "ERR_INVALID_STATE",
      "Invalid state: You should enable MockTimers first by calling the .enable function",
    );
  }

  enable(options = {}) {
    if (this.#clock) throw coded(Error, "ERR_INVALID_STATE", "Invalid state: MockTimers is already enabled!");
    const { apis = APIS, now = 0 } = Array.isArray(options)
      ? { apis: options }
      : checkType(options, "options", "object");
    const unknown = checkArray(apis, "options.apis").filter(name => !APIS.includes(name));
    if (unknown.length > 0) throw invalidValue("options.apis", unknown[0], "is not supported");
    if (typeof now !== "number" && !(now instanceof Date))
      throw invalidType("options.now", "of type number or an instance of Date", now);
    const clock = (this.#clock = { now: checkTime(Number(now), "options.now"), lastId: 0, waiting: new Map() });
    const functions = functionsFor(clock);
    const promises = createPromiseTimers(functions);
    for (const name of new Set(apis)) {
      if (name === "Date") {
        this.#replace(globalThis, name, dateFor(clock));
        continue;
      }
      if (name !== "setInterval") functions[name][customPromisify] = promises[name];
      this.#replace(require("timers/promises"), name, promises[name]);
      for (const holder of [globalThis, require("timers")]) {
        for (const each of [name, name.replace("set", "clear")]) this.#replace(holder, each, functions[each]);
      }
    }
  }

  tick(milliseconds = 1) {
    const clock = this.#enabledClock();
    const end = clock.now + checkTime(milliseconds, "time");
    while (this.#clock === clock) {
      let next;
      for (const timer of clock.waiting.values()) if (!next || isEarlier(timer, next)) next = timer;
      if (!next || next.due > end) break;
      clock.now = Math.max(clock.now, next.due);
      if (next.period) next.due += next.period;
      else next.close();
      next.action();
    }
    clock.now = Math.max(clock.now, end);
  }

  // As far as the last timer that is waiting now.
  runAll() {
    const { now, waiting } = this.#enabledClock();
    this.tick([...waiting.values()].reduce((latest, timer) => Math.max(latest, timer.due), now) - now);
  }

  setTime(time = 0) {
    this.#enabledClock().now = checkTime(time, "time");
  }

  reset() {
    for (const [holder, name, descriptor] of this.#replaced.splice(0)) Object.defineProperty(holder, name, descriptor);
    this.#clock = undefined;
  }

  [Symbol.dispose]() {
    this.reset();
  }
}

module.exports = { MockTimers };
