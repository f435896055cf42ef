// Nothing follows asynchronous work, so a resource only calls what it is given.
const { checkType, withMissing } = require("internal/errors");

class AsyncResource {
  static bind(action, type, receiver) {
    return new AsyncResource(type).bind(action, receiver);
  }

  bind(action, receiver) {
    return receiver === undefined ? checkType(action, "fn", "function") : action.bind(receiver);
  }
  runInAsyncScope(action, receiver, ...values) {
    return Reflect.apply(action, receiver, values);
  }
  emitDestroy() {
    return this;
  }
  asyncId() {
    return 0;
  }
  triggerAsyncId() {
    return 0;
  }
}

// Packages make one as they load. It can hold nothing.
class AsyncLocalStorage {
  getStore() {}
  disable() {}
}
withMissing("async_hooks.AsyncLocalStorage", "enterWith exit run", AsyncLocalStorage.prototype);

module.exports = withMissing("async_hooks", "createHook executionAsyncId", { AsyncLocalStorage, AsyncResource });
