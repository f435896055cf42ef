// Functions and methods that record their calls, and that may do something else for a while.
const { checkInteger, checkType, invalidType, invalidValue } = require("internal/errors");

let intercept;

class MockFunctionContext {
  #calls = [];
  #exceptions = new Map(); // Implementations for single calls, by their numbers.
  #implementation;
  #remaining;
  #original;
  #putBack;

  static {
    // `perform` calls or constructs the implementation that it is given.
    intercept = (context, record, perform) => {
      const number = context.#calls.length;
      const implementation = context.#exceptions.get(number) ?? context.#implementation;
      context.#exceptions.delete(number);
      if (--context.#remaining === 0) context.restore();
      const call = { ...record, error: undefined, result: undefined, stack: new Error() };
      try {
        return (call.result = perform(implementation));
      } catch (error) {
        throw (call.error = error);
      } finally {
        if (call.target) call.this = call.result;
        context.#calls.push(call);
      }
    };
  }

  constructor(original, implementation, times, putBack) {
    this.#original = original;
    this.#implementation = implementation;
    this.#remaining = times;
    this.#putBack = putBack;
  }

  get calls() {
    return [...this.#calls];
  }
  callCount() {
    return this.#calls.length;
  }
  mockImplementation(implementation) {
    this.#implementation = checkType(implementation, "implementation", "function");
  }
  mockImplementationOnce(implementation, onCall = this.#calls.length) {
    checkType(implementation, "implementation", "function");
    this.#exceptions.set(checkInteger(onCall, "onCall", this.#calls.length), implementation);
  }
  resetCalls() {
    this.#calls = [];
  }
  restore() {
    if (this.#putBack) this.#putBack();
    else this.#implementation = this.#original;
  }
}

function readTimes(options) {
  const { times = Infinity } = checkType(options, "options", "object");
  return times === Infinity ? times : checkInteger(times, "options.times", 1);
}

function findDescriptor(object, name) {
  return object === null
    ? undefined
    : (Object.getOwnPropertyDescriptor(object, name) ?? findDescriptor(Object.getPrototypeOf(object), name));
}

const isOptions = value => typeof value === "object" && value !== null;

class MockTracker {
  #contexts = [];
  #timers;

  get timers() {
    return (this.#timers ??= new (require("internal/test_runner/mock_timers").MockTimers)());
  }

  #create(original, implementation, times, putBack) {
    const context = new MockFunctionContext(original, implementation, times, putBack);
    this.#contexts.push(context);
    return new Proxy(original, {
      apply: (target, receiver, values) =>
        intercept(context, { arguments: values, target: undefined, this: receiver }, action =>
          Reflect.apply(action, receiver, values),
        ),
      construct: (target, values, newTarget) =>
        intercept(context, { arguments: values, target, this: undefined }, Class =>
          Reflect.construct(Class, values, newTarget),
        ),
      get: (target, key, receiver) => (key === "mock" ? context : Reflect.get(target, key, receiver)),
    });
  }

  // Options may come in the place of either function.
  fn(original = undefined, implementation = undefined, options = {}) {
    if (isOptions(original)) [original, implementation, options] = [undefined, undefined, original];
    else if (isOptions(implementation)) [implementation, options] = [undefined, implementation];
    original = checkType(original ?? function () {}, "original", "function");
    return this.#create(
      original,
      checkType(implementation ?? original, "implementation", "function"),
      readTimes(options),
    );
  }

  method(object, name, implementation = undefined, options = {}) {
    if (typeof object !== "function") checkType(object, "object", "object");
    if (typeof name !== "string" && typeof name !== "symbol")
      throw invalidType("methodName", "one of type string or symbol", name);
    if (isOptions(implementation)) [implementation, options] = [undefined, implementation];
    if (implementation !== undefined) checkType(implementation, "implementation", "function");
    const times = readTimes(options);
    const { getter = false, setter = false } = options;
    checkType(getter, "options.getter", "boolean");
    if (checkType(setter, "options.setter", "boolean") && getter) {
      throw invalidValue("options.setter", setter, "cannot be used with 'options.getter'");
    }
    const descriptor = findDescriptor(object, name);
    const part = getter ? "get" : setter ? "set" : "value";
    // A module's export may be a getter that makes it on first use.
    const original = part === "value" && descriptor?.get && descriptor.set ? object[name] : descriptor?.[part];
    if (typeof original !== "function") throw invalidValue("methodName", original, "must be a method");
    const before = findDescriptor(object, name);
    if (before[part] !== original) throw invalidValue("methodName", undefined, "must be a method");
    const restored = { ...before, configurable: before.configurable || !Object.hasOwn(object, name) };
    const putBack = () => Object.defineProperty(object, name, restored);
    const mock = this.#create(original, implementation ?? original, times, putBack);
    Object.defineProperty(object, name, { ...restored, [part]: mock });
    return mock;
  }

  #accessor(kind, object, name, implementation, options = {}) {
    if (isOptions(implementation)) [implementation, options] = [undefined, implementation];
    const { [kind]: isOn = true } = checkType(options, "options", "object");
    if (isOn === false) throw invalidValue(`options.${kind}`, isOn, "cannot be false");
    return this.method(object, name, implementation, { ...options, [kind]: isOn });
  }
  getter(object, name, implementation, options) {
    return this.#accessor("getter", object, name, implementation, options);
  }
  setter(object, name, implementation, options) {
    return this.#accessor("setter", object, name, implementation, options);
  }

  // The latest first, since it may stand on an earlier one.
  restoreAll() {
    for (const context of this.#contexts.toReversed()) context.restore();
  }

  reset() {
    this.restoreAll();
    this.#timers?.reset();
    this.#contexts = [];
  }
}

module.exports = { MockTracker };
