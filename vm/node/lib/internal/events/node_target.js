// An EventTarget that also has the methods of an EventEmitter, whose listeners are given a value in place of an event.
const { checkNumber, checkType } = require("internal/errors");
const { CustomEvent, emitValue, EventTarget, registryOf, takesValue } = require("internal/events/target");

class NodeEventTarget extends EventTarget {
  on(type, listener) {
    this.addEventListener(type, listener, { [takesValue]: true });
    return this;
  }
  once(type, listener) {
    this.addEventListener(type, listener, { [takesValue]: true, once: true });
    return this;
  }
  off(type, listener, options = undefined) {
    this.removeEventListener(type, listener, options);
    return this;
  }
  addListener(type, listener) {
    return this.on(type, listener);
  }
  removeListener(type, listener, options = undefined) {
    return this.off(type, listener, options);
  }
  removeAllListeners(type = undefined) {
    const registry = registryOf(this);
    for (const name of type === undefined ? registry.types() : [`${type}`]) {
      for (const listener of registry.listeners(name)) registry.remove(listener);
    }
    return this;
  }
  emit(type, detail) {
    return emitValue(this, checkType(type, "type", "string"), detail, () => new CustomEvent(type, { detail }));
  }
  eventNames() {
    return registryOf(this).types();
  }
  listenerCount(type) {
    return registryOf(this).listeners(`${type}`).length;
  }
  getMaxListeners() {
    return registryOf(this).limit;
  }
  setMaxListeners(count) {
    registryOf(this).limit = checkNumber(count, "setMaxListeners", 0);
  }
}

module.exports = { NodeEventTarget };
