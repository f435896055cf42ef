// https://dom.spec.whatwg.org/#aborting-ongoing-activities
const { checkArray, checkGivenSignal, checkUint32, illegalConstructor, invalidThis } = require("internal/errors");
const { defineHandler, EventTarget, fire, registryOf, unstoppable } = require("internal/events/target");
const { defineInterface, findInstance, isObject } = require("internal/web_interface");

const permit = Symbol("permit"); // Only this module makes signals.
const defaultReason = () => new DOMException("This operation was aborted", "AbortError");

// A source holds a signal of `any` weakly, so that a long-lived one does not pile them up, unless something listens.
const forgetter = new FinalizationRegistry(({ sources, reference }) => {
  for (const source of sources) source.deref()?.dependents.delete(reference);
});

let stateOf;

class AbortSignal extends EventTarget {
  // `dependents` maps a WeakRef of each to null, or to the signal itself. `sources` has WeakRefs of their states.
  #state = { aborted: false, reason: undefined, dependents: null, sources: null };

  constructor(key = undefined) {
    if (key !== permit) throw illegalConstructor();
    super();
    registryOf(this).limit = 0;
  }

  static {
    const isSignal = value => isObject(value) && #state in value;
    stateOf = value => findInstance(value, isSignal)?.#state;
  }

  static abort(reason = defaultReason()) {
    const signal = new AbortSignal(permit);
    abort(signal, reason);
    return signal;
  }

  static timeout(delay) {
    checkUint32(delay, "delay");
    const signal = new AbortSignal(permit);
    const expire = () => abort(signal, new DOMException("The operation was aborted due to timeout", "TimeoutError"));
    setTimeout(expire, delay).unref();
    return signal;
  }

  static any(signals) {
    checkArray(signals, "signals").forEach((source, index) => checkGivenSignal(source, `signals[${index}]`));
    const signal = new AbortSignal(permit);
    const aborted = signals.find(source => source.aborted);
    if (aborted) abort(signal, aborted.reason);
    else follow(signal, signals);
    return signal;
  }

  get aborted() {
    return checkedStateOf(this).aborted;
  }
  get reason() {
    return checkedStateOf(this).reason;
  }
  throwIfAborted() {
    if (checkedStateOf(this).aborted) throw stateOf(this).reason;
  }
}
defineHandler(AbortSignal.prototype, "abort");
defineInterface(AbortSignal, ["aborted"]);

function checkedStateOf(signal) {
  const state = stateOf(signal);
  if (!state) throw invalidThis("AbortSignal");
  return state;
}

// A signal depends directly on the sources of its sources.
function follow(signal, signals) {
  const roots = new Set();
  for (const source of signals) {
    const state = stateOf(source);
    if (!state) source.addEventListener("abort", () => abort(signal, source.reason), { [unstoppable]: true });
    else for (const root of state.sources?.map(known => known.deref()) ?? [state]) roots.add(root);
  }
  roots.delete(undefined);
  const reference = new WeakRef(signal);
  const sources = Array.from(roots, root => new WeakRef(root));
  const hold = value => sources.forEach(source => source.deref()?.dependents.set(reference, value));
  for (const root of roots) root.dependents ??= new Map();
  hold(null);
  // One that follows a signal of a package's own making must stay in the chain.
  if (signals.every(stateOf)) stateOf(signal).sources = sources;
  registryOf(signal).onChange = (type, count) => type === "abort" && hold(count > 0 ? signal : null);
  forgetter.register(signal, { sources, reference });
}

// All are marked before any listener runs.
function abort(first, reason) {
  const signals = [];
  const mark = signal => {
    const state = stateOf(signal);
    if (!state || state.aborted) return;
    state.aborted = true;
    state.reason = reason;
    signals.push(signal);
    for (const reference of state.dependents?.keys() ?? []) mark(reference.deref());
  };
  mark(first);
  for (const signal of signals) fire(signal, "abort");
}

class AbortController {
  #signal = new AbortSignal(permit);

  static #signalOf(controller) {
    if (!isObject(controller) || !(#signal in controller)) throw invalidThis("AbortController");
    return controller.#signal;
  }

  get signal() {
    return AbortController.#signalOf(this);
  }
  abort(reason = defaultReason()) {
    abort(AbortController.#signalOf(this), reason);
  }
}
defineInterface(AbortController, ["signal"]);

module.exports = { AbortController, AbortSignal };
