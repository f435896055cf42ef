// The values that follow asynchronous work. They are a Map that never changes, or undefined: to set one is to enter a
// context with a copy. vm/js/runtime/async_context.h tells how the engine carries it.
const { asyncStores, enterAsyncContext, leaveAsyncContext } = binding;

const withStore = (key, value, stores = asyncStores()) => new Map(stores).set(key, value);

function runWith(stores, action, receiver, values = []) {
  const outer = enterAsyncContext(stores);
  try {
    return Reflect.apply(action, receiver, values);
  } finally {
    leaveAsyncContext(outer);
  }
}

module.exports = { asyncStores, enterAsyncContext, runWith, storeOf: key => asyncStores()?.get(key), withStore };
