// Nothing follows asynchronous work, so a resource only calls what it is given.
const { checkInteger, checkType, withMissing } = require("internal/errors");

const MAIN_ID = 1;

let lastId = MAIN_ID;
let currentId = MAIN_ID; // Of the resource whose scope is running.

class AsyncResource {
  #id = ++lastId;
  #triggerId;

  constructor(type, options = {}) {
    checkType(type, "type", "string");
    const trigger = typeof options === "number" ? options : options?.triggerAsyncId;
    this.#triggerId = checkInteger(trigger ?? currentId, "triggerAsyncId", -1);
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
    return Object.assign(Object.defineProperty(bound, "length", { value: action.length }), { asyncResource: this });
  }
  runInAsyncScope(action, receiver, ...values) {
    const outerId = currentId;
    currentId = this.#id;
    try {
      return Reflect.apply(action, receiver, values);
    } finally {
      currentId = outerId;
    }
  }
  emitDestroy() {
    return this;
  }
  asyncId() {
    return this.#id;
  }
  triggerAsyncId() {
    return this.#triggerId;
  }
}

// Packages make one as they load. It can hold nothing.
class AsyncLocalStorage {
  getStore() {}
  disable() {}
}
withMissing("async_hooks.AsyncLocalStorage", "enterWith exit run", AsyncLocalStorage.prototype);
withMissing("async_hooks.AsyncLocalStorage", "bind snapshot", AsyncLocalStorage);

const MISSING = "createHook executionAsyncId executionAsyncResource triggerAsyncId";
module.exports = withMissing("async_hooks", MISSING, { AsyncLocalStorage, AsyncResource });
