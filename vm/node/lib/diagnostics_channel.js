// Named channels on which libraries report to whoever listens. Nothing in weft itself publishes.
const { checkType, withMissing } = require("internal/errors");

const channels = new Map();
const TRACE_EVENTS = ["start", "end", "asyncStart", "asyncEnd", "error"];

class Channel {
  #subscribers = [];

  constructor(name) {
    this.name = name;
  }

  get hasSubscribers() {
    return this.#subscribers.length > 0;
  }

  subscribe(subscriber) {
    this.#subscribers = [...this.#subscribers, checkType(subscriber, "subscription", "function")];
  }

  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        process.nextTick(() => {
          throw error;
        });
      }
    }
  }

  runStores(message, action, receiver, ...values) {
    this.publish(message);
    return Reflect.apply(action, receiver, values);
  }
}
withMissing("diagnostics_channel", "bindStore unbindStore", Channel.prototype);

function channel(name) {
  if (!channels.has(name)) channels.set(name, new Channel(name));
  return channels.get(name);
}

class TracingChannel {
  constructor(name) {
    for (const event of TRACE_EVENTS)
      this[event] = typeof name === "string" ? channel(`tracing:${name}:${event}`) : name[event];
  }

  get hasSubscribers() {
    return TRACE_EVENTS.some(event => this[event].hasSubscribers);
  }

  subscribe(handlers) {
    for (const event of TRACE_EVENTS.filter(name => handlers[name])) this[event].subscribe(handlers[event]);
  }

  unsubscribe(handlers) {
    const events = TRACE_EVENTS.filter(name => handlers[name]);
    return events.map(event => this[event].unsubscribe(handlers[event])).every(Boolean);
  }

  traceSync(action, context = {}, receiver, ...values) {
    return this.#trace(context, () => (context.result = Reflect.apply(action, receiver, values)));
  }

  tracePromise(action, context = {}, receiver, ...values) {
    const settled = this.#trace(context, () => Promise.resolve(Reflect.apply(action, receiver, values)));
    return settled
      .then(
        result => (context.result = result),
        error => this.#fail(context, error),
      )
      .finally(() => [this.asyncStart, this.asyncEnd].forEach(event => event.publish(context)));
  }

  #trace(context, action) {
    this.start.publish(context);
    try {
      return action();
    } catch (error) {
      return this.#fail(context, error);
    } finally {
      this.end.publish(context);
    }
  }

  #fail(context, error) {
    this.error.publish(Object.assign(context, { error }));
    throw error;
  }
}
withMissing("diagnostics_channel", "traceCallback", TracingChannel.prototype);

module.exports = {
  Channel,
  channel,
  hasSubscribers: name => channel(name).hasSubscribers,
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  tracingChannel: name => new TracingChannel(name),
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
};
