// AsyncLocalStorage and AsyncResource. Only an AsyncResource has an id, and there are no hooks.
const { asyncStores, enterAsyncContext, runWith, storeOf, withStore } = require("internal/async_context/stores");
const { checkType, coded, withMissing } = require("internal/errors");

const MAIN = { id: 1, triggerId: 0, resource: {} };

let lastId = MAIN.id;
let running = MAIN; // The scope of the AsyncResource whose `runInAsyncScope` is under way.

function mimic(bound, action) {
  return Object.defineProperty(bound, "length", { value: action.length });
}

class AsyncResource {
  #scope;
  #stores = asyncStores();

  constructor(type, options = {}) {
    checkType(type, "type", "string");
    const trigger = (typeof options === "number" ? options : options?.triggerAsyncId) ?? running.id;
    if (!Number.isSafeInteger(trigger) || trigger < -1) {
      throw coded(RangeError, "ERR_INVALID_ASYNC_ID", `Invalid triggerAsyncId value: ${String(trigger)}`);
    }
    this.#scope = { id: ++lastId, triggerId: trigger, resource: this };
  }

  static bind(action, type, receiver) {
    return new AsyncResource(type || action?.name || "bound-anonymous-fn").bind(action, receiver);
  }

  bind(action, receiver) {
    checkType(action, "fn", "function");
    const resource = this;
    function bound(...values) {
      return resource.runInAsyncScope(action, receiver === undefined ? this : receiver, ...values);
    }
    return Object.assign(mimic(bound, action), { asyncResource: this });
  }
  runInAsyncScope(action, receiver, ...values) {
    const outer = running;
    running = this.#scope;
    try {
      return runWith(this.#stores, action, receiver, values);
    } finally {
      running = outer;
    }
  }
  emitDestroy() {
    return this;
  }
  asyncId() {
    return this.#scope.id;
  }
  triggerAsyncId() {
    return this.#scope.triggerId;
  }
}

class AsyncLocalStorage {
  #key = {}; // Its key in each context. `disable` replaces it, which hides all the values stored so far.
  #defaultValue;
  #name;

  constructor(options = {}) {
    const { defaultValue, name = "" } = checkType(options, "options", "object");
    this.#defaultValue = defaultValue;
    this.#name = `${name}`;
  }

  static bind(action) {
    return AsyncResource.bind(action);
  }

  static snapshot() {
    return AsyncResource.bind((action, ...values) => action(...values));
  }

  get name() {
    return this.#name;
  }
  getStore() {
    const store = storeOf(this.#key);
    return store !== undefined || asyncStores()?.has(this.#key) ? store : this.#defaultValue;
  }
  run(store, action, ...values) {
    return runWith(withStore(this.#key, store), action, null, values);
  }
  exit(action, ...values) {
    return this.run(undefined, action, ...values);
  }
  enterWith(store) {
    enterAsyncContext(withStore(this.#key, store));
  }
  disable() {
    this.#key = {};
  }
}

module.exports = withMissing("async_hooks", "createHook", {
  AsyncLocalStorage,
  AsyncResource,
  executionAsyncId: () => running.id,
  executionAsyncResource: () => running.resource,
  triggerAsyncId: () => running.triggerId,
});
