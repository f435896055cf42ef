// Named channels on which libraries report to whoever listens.
const { checkType, invalidType } = require("internal/errors");

const TRACE_EVENTS = ["start", "end", "asyncStart", "asyncEnd", "error"];

// `channels` holds a WeakRef for each name, so a channel may be collected unless `inUse` keeps it for its subscribers.
const channels = new Map();
const inUse = new Set();
const forgetter = new FinalizationRegistry(name => channels.get(name)?.deref() ?? channels.delete(name));

// A subscriber's error becomes an uncaught one, so that it does not reach the code that published.
function throwLater(error) {
  process.nextTick(() => {
    throw error;
  });
}

class Channel {
  #subscribers = []; // Replaced and never changed, so that `publish` need not copy it.
  #stores = new Map(); // For each, the function that makes its value from a message.

  constructor(name) {
    this.name = name;
    channels.set(name, new WeakRef(this));
    forgetter.register(this, name);
  }

  get hasSubscribers() {
    return this.#subscribers.length > 0 || this.#stores.size > 0;
  }

  #review() {
    if (this.hasSubscribers) inUse.add(this);
    else inUse.delete(this);
  }

  subscribe(subscriber) {
    this.#subscribers = [...this.#subscribers, checkType(subscriber, "subscription", "function")];
    this.#review();
  }
  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    this.#review();
    return index >= 0;
  }
  bindStore(store, transform) {
    this.#stores.set(store, transform ?? (message => message));
    this.#review();
  }
  unbindStore(store) {
    const wasBound = this.#stores.delete(store);
    this.#review();
    return wasBound;
  }

  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        throwLater(error);
      }
    }
  }

  runStores(message, action, receiver, ...values) {
    let run = () => {
      this.publish(message);
      return Reflect.apply(action, receiver, values);
    };
    for (const [store, transform] of this.#stores) {
      const inner = run;
      run = () => {
        let context;
        try {
          context = transform(message);
        } catch (error) {
          throwLater(error);
          return inner();
        }
        return store.run(context, inner);
      };
    }
    return run();
  }
}

function channel(name) {
  if (typeof name !== "string" && typeof name !== "symbol")
    throw invalidType("channel", "one of type string or symbol", name);
  return channels.get(name)?.deref() ?? new Channel(name);
}

function fail(tracing, context, error) {
  context.error = error;
  tracing.error.publish(context);
}

// Runs the synchronous part of an operation between "start" and "end".
function trace(tracing, context, action) {
  return tracing.start.runStores(context, () => {
    try {
      return action();
    } catch (error) {
      fail(tracing, context, error);
      throw error;
    } finally {
      tracing.end.publish(context);
    }
  });
}

class TracingChannel {
  constructor(source) {
    if (typeof source !== "string" && (typeof source !== "object" || source === null)) {
      throw invalidType("nameOrChannels", "of type string or an instance of TracingChannel or Object", source);
    }
    for (const event of TRACE_EVENTS) {
      const value = typeof source === "string" ? channel(`tracing:${source}:${event}`) : source[event];
      if (!(value instanceof Channel)) throw invalidType(`nameOrChannels.${event}`, "an instance of Channel", value);
      Object.defineProperty(this, event, { value });
    }
  }

  get hasSubscribers() {
    return TRACE_EVENTS.some(event => this[event].hasSubscribers);
  }

  subscribe(handlers) {
    for (const event of TRACE_EVENTS) if (handlers[event]) this[event].subscribe(handlers[event]);
  }
  unsubscribe(handlers) {
    return TRACE_EVENTS.map(event => !handlers[event] || this[event].unsubscribe(handlers[event])).every(Boolean);
  }

  traceSync(action, context = {}, receiver = undefined, ...values) {
    if (!this.hasSubscribers) return Reflect.apply(action, receiver, values);
    return trace(this, context, () => (context.result = Reflect.apply(action, receiver, values)));
  }

  tracePromise(action, context = {}, receiver = undefined, ...values) {
    if (!this.hasSubscribers) return Reflect.apply(action, receiver, values);
    const announce = () => {
      this.asyncStart.publish(context);
      this.asyncEnd.publish(context);
    };
    const onFulfilled = result => {
      context.result = result;
      announce();
      return result;
    };
    const onRejected = error => {
      fail(this, context, error);
      announce();
      throw error;
    };
    return trace(this, context, () =>
      Promise.resolve(Reflect.apply(action, receiver, values)).then(onFulfilled, onRejected),
    );
  }

  traceCallback(action, position = -1, context = {}, receiver = undefined, ...values) {
    if (!this.hasSubscribers) return Reflect.apply(action, receiver, values);
    const callback = checkType(values.at(position), "callback", "function");
    const tracing = this;
    function traced(...outcome) {
      if (outcome[0]) fail(tracing, context, outcome[0]);
      else context.result = outcome[1];
      return tracing.asyncStart.runStores(context, () => {
        try {
          return Reflect.apply(callback, this, outcome);
        } finally {
          tracing.asyncEnd.publish(context);
        }
      });
    }
    return trace(this, context, () => Reflect.apply(action, receiver, values.with(position, traced)));
  }
}

module.exports = {
  Channel,
  channel,
  hasSubscribers: name => channels.get(name)?.deref()?.hasSubscribers ?? false,
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  tracingChannel: source => new TracingChannel(source),
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
};
