// Domains, which Node has deprecated, but in which gulp runs its tasks. A domain hears of the errors that nothing else
// catches, in all the work that was begun within it.
const EventEmitter = require("events");
const { enterAsyncContext, storeOf, withStore } = require("internal/async_context/stores");
const { coded } = require("internal/errors");
const { setErrorRouter } = require("internal/process/events");

const STACK = Symbol("domains"); // Those that have been entered, the innermost last.

const stack = () => storeOf(STACK) ?? [];
const active = () => stack().at(-1) ?? null;
const setStack = domains => enterAsyncContext(withStore(STACK, domains));
const listenersByMember = new WeakMap();

function deliver(domain, error, facts) {
  if (typeof error === "object" && error !== null) {
    Reflect.defineProperty(error, "domain", { value: domain, writable: true, configurable: true });
    for (const [name, value] of Object.entries(facts)) Reflect.set(error, name, value);
  }
  domain.exit();
  domain.emit("error", error);
}

class Domain extends EventEmitter {
  members = [];

  enter() {
    setStack([...stack(), this]);
  }

  // And all that were entered after it.
  exit() {
    if (stack().includes(this)) setStack(stack().slice(0, stack().lastIndexOf(this)));
  }

  // An error leaves it entered, which is how that finds its way here.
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

  // The emitter's errors come here, unless it has another listener for them.
  add(emitter) {
    if (emitter.domain === this) return;
    emitter.domain?.remove(emitter);
    Object.defineProperty(emitter, "domain", { value: this, writable: true, configurable: true });
    this.members.push(emitter);
    const listener = (error = coded(Error, "ERR_UNHANDLED_ERROR", "Unhandled error.")) => {
      if (emitter.listenerCount("error") === 1) deliver(this, error, { domainEmitter: emitter, domainThrown: false });
    };
    listenersByMember.set(emitter, listener);
    emitter.on("error", listener);
  }

  remove(emitter) {
    if (!this.members.includes(emitter)) return;
    this.members = this.members.filter(member => member !== emitter);
    emitter.domain = null;
    emitter.removeListener("error", listenersByMember.get(emitter));
  }
}

// A listener that throws passes its error to the next domain out.
function route(error) {
  const domain = stack().findLast(each => each.listenerCount("error") > 0);
  if (!domain) return false;
  try {
    deliver(domain, error, { domainThrown: true });
  } catch (another) {
    if (!route(another)) throw another;
  }
  return true;
}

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
