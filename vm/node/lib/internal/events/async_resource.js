// An emitter whose listeners run in the scope of an AsyncResource.
const { AsyncResource } = require("async_hooks");
const EventEmitter = require("events");
const { checkType, invalidThis } = require("internal/errors");

class EventEmitterAsyncResource extends EventEmitter {
  #resource;

  constructor(options) {
    if (typeof options === "string") options = { name: options };
    if (new.target === EventEmitterAsyncResource) checkType(options?.name, "options.name", "string");
    super(options);
    this.#resource = new AsyncResource(options?.name || new.target.name, options);
    this.#resource.eventEmitter = this;
  }

  get asyncResource() {
    if (!(#resource in Object(this))) throw invalidThis("EventEmitterAsyncResource");
    return this.#resource;
  }
  get asyncId() {
    return this.asyncResource.asyncId();
  }
  get triggerAsyncId() {
    return this.asyncResource.triggerAsyncId();
  }

  emit(type, ...values) {
    return this.asyncResource.runInAsyncScope(super.emit, this, type, ...values);
  }
  emitDestroy() {
    this.asyncResource.emitDestroy();
  }
}

module.exports = EventEmitterAsyncResource;
