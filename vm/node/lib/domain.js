// Domains, which Node has deprecated, but in which gulp runs its tasks. A domain hears of the errors that nothing else
// catches, in all the work that was begun within it.
const EventEmitter = require("events");
const { enterAsyncContext, storeOf, withStore } = require("internal/async_context/stores");
const { coded, invalidType } = require("internal/errors");
const { setErrorRouter } = require("internal/process/events");

const STACK = Symbol("domains"); // Those that have been entered, the innermost last.

const stack = () => storeOf(STACK) ?? [];
const active = () => stack().at(-1) ?? null;
const setStack = domains => enterAsyncContext(withStore(STACK, domains));
const setDomainOf = (object, domain) =>
  Reflect.defineProperty(object, "domain", { value: domain, writable: true, configurable: true });

// The domain's listeners run outside it, so that an error of theirs goes to the next domain out.
function deliver(domain, error, facts) {
  if (typeof error === "object" && error !== null) {
    setDomainOf(error, domain);
    for (const [name, value] of Object.entries(facts)) Reflect.set(error, name, value);
  }
  const entered = stack();
  if (entered.includes(domain)) setStack(entered.slice(0, entered.indexOf(domain)));
  domain.emit("error", error);
  setStack(entered);
}

class Domain extends EventEmitter {
  members = [];

  enter() {
    setStack([...stack(), this]);
  }

  // This also leaves every domain that was entered after this one.
  exit() {
    if (stack().includes(this)) setStack(stack().slice(0, stack().lastIndexOf(this)));
  }

  // If the action throws, the domain stays entered on purpose: that is how `route` finds it.
  run(action, ...values) {
    return this.bind(action).apply(this, values);
  }

  bind(action) {
    const domain = this;
    return function (...values) {
      domain.enter();
      const result = Reflect.apply(action, this, values);
      domain.exit();
      return result;
    };
  }

  intercept(action) {
    const [domain, bound] = [this, this.bind(action)];
    return function (error, ...values) {
      if (!(error instanceof Error)) return bound.apply(this, values);
      return deliver(domain, error, { domainBound: action, domainThrown: false });
    };
  }

  add(emitter) {
    if (typeof emitter?.emit !== "function") throw invalidType("emitter", "an instance of EventEmitter", emitter);
    if (emitter.domain === this) return;
    emitter.domain?.remove(emitter);
    setDomainOf(emitter, this);
    this.members.push(emitter);
  }

  remove(emitter) {
    this.members = this.members.filter(member => member !== emitter);
    emitter.domain = null;
  }
}

// An emitter belongs to the domain in which it was made. Its listeners run there, and its unheard errors go there.
function adaptEmitters() {
  const { init } = EventEmitter;
  const { emit } = EventEmitter.prototype;
  EventEmitter.usingDomains = true;
  EventEmitter.init = function (options) {
    if (active() && !(this instanceof Domain)) setDomainOf(this, active());
    init.call(this, options);
  };
  EventEmitter.prototype.emit = function (type, ...values) {
    const { domain } = this;
    if (!(domain instanceof Domain) || this === process) return emit.call(this, type, ...values);
    if (type !== "error" || this.listenerCount(type) > 0) {
      return (domain === active() ? emit : domain.bind(emit)).call(this, type, ...values);
    }
    const error = values[0] ?? coded(Error, "ERR_UNHANDLED_ERROR", "Unhandled error.");
    deliver(domain, error, { domainEmitter: this, domainThrown: false });
    return false;
  };
}

// Gives an uncaught error to the innermost domain that listens, and says whether there was one.
function route(error) {
  const domain = stack().findLast(each => each.listenerCount("error") > 0);
  if (!domain) return false;
  try {
    deliver(domain, error, { domainThrown: true });
    setStack([]); // The code that had entered these domains has been cut short.
  } catch (another) {
    if (!route(another)) throw another;
  }
  return true;
}

adaptEmitters();
setErrorRouter(route);
Object.defineProperty(process, "domain", { get: active, enumerable: true, configurable: true });

const create = () => new Domain();

module.exports = {
  create,
  createDomain: create,
  Domain,
  get active() {
    return active();
  },
};
