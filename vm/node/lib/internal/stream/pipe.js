// The methods that connect a Readable to other streams.
//
// The source is paused while any target is full. Its `awaitDrainWriters` says which are: the one target or null, or
// from the second `pipe` on, a Set.
const EventEmitter = require("events");
const { listenFirst } = require("internal/stream/legacy");
const { fail } = require("internal/stream/life_cycle");

function forgetFullTargets(state) {
  if (state.multiAwaitDrain) state.awaitDrainWriters.clear();
  else state.awaitDrainWriters = null;
}

// One call of `pipe`.
class Link {
  #listeners = [];
  #awaitsDrain = false;
  #isCut = false;

  constructor(source, target) {
    this.source = source;
    this.target = target;
    this.state = source._readableState;
  }

  listen(emitter, type, listener, method = "on") {
    if (method === "first") listenFirst(emitter, type, listener);
    else emitter[method](type, listener);
    this.#listeners.push([emitter, type, listener]);
  }

  waitForDrain() {
    const { state, target } = this;
    if (this.#isCut) return;
    if (state.pipes.includes(target)) {
      if (state.pipes.length === 1) state.multiAwaitDrain = false;
      if (state.multiAwaitDrain) state.awaitDrainWriters.add(target);
      else state.awaitDrainWriters = target;
    }
    this.source.pause();
    if (!this.#awaitsDrain) this.listen(target, "drain", () => this.onDrain());
    this.#awaitsDrain = true;
  }

  onDrain() {
    const { state, source, target } = this;
    if (state.multiAwaitDrain) state.awaitDrainWriters.delete(target);
    else if (state.awaitDrainWriters === target) state.awaitDrainWriters = null;
    const isAnyFull = state.multiAwaitDrain ? state.awaitDrainWriters.size > 0 : state.awaitDrainWriters !== null;
    if (!isAnyFull && source.listenerCount("data") > 0) source.resume();
  }

  // Listening for an error must not swallow it.
  onError(error) {
    const { target } = this;
    this.source.unpipe(target);
    this.cut();
    if (EventEmitter.listenerCount(target, "error") > 0) return;
    const state = target._writableState ?? target._readableState;
    if (state && !state.errorEmitted) fail(target, error);
    else target.emit("error", error);
  }

  // The other targets must not wait for one that has left.
  cut() {
    if (this.#isCut) return;
    this.#isCut = true;
    for (const [emitter, type, listener] of this.#listeners) emitter.removeListener(type, listener);
    const writing = this.target._writableState;
    if (this.#awaitsDrain && this.state.awaitDrainWriters && (!writing || writing.needDrain)) this.onDrain();
  }
}

function pipe(target, options) {
  const state = this._readableState;
  if (state.pipes.length === 1 && !state.multiAwaitDrain) {
    state.multiAwaitDrain = true;
    state.awaitDrainWriters = new Set(state.awaitDrainWriters ? [state.awaitDrainWriters] : []);
  }
  state.pipes.push(target);

  const link = new Link(this, target);
  const leave = () => this.unpipe(target);
  const onEnd = options?.end === false || target._isStdio ? leave : () => target.end();
  if (state.endEmitted) process.nextTick(onEnd);
  else link.listen(this, "end", onEnd, "once");
  // The same target may be piped to twice. Each `unpipe` cuts one link.
  link.listen(target, "unpipe", (source, request) => {
    if (source !== this || request?.hasUnpiped !== false) return;
    request.hasUnpiped = true;
    link.cut();
  });
  link.listen(this, "data", chunk => {
    if (target.write(chunk) === false) link.waitForDrain();
  });
  link.listen(target, "error", error => link.onError(error), "first");
  link.listen(target, "close", leave, "once");
  link.listen(target, "finish", leave, "once");

  target.emit("pipe", this);
  if (target.writableNeedDrain === true) link.waitForDrain();
  else if (!state.flowing) this.resume();
  return target;
}

function unpipe(only) {
  const { pipes } = this._readableState;
  const index = only ? pipes.indexOf(only) : 0;
  if (index < 0 || pipes.length === 0) return this;
  const targets = pipes.splice(index, only ? 1 : pipes.length);
  if (pipes.length === 0) this.pause();
  for (const target of targets) target.emit("unpipe", this, { hasUnpiped: false });
  return this;
}

// Takes its chunks from a stream of the oldest kind, and offers that one's methods as its own.
function wrap(source) {
  let isPaused = false;
  source.on("data", chunk => {
    if (this.push(chunk) || !source.pause) return;
    isPaused = true;
    source.pause();
  });
  source.on("end", () => this.push(null));
  source.on("error", error => fail(this, error));
  for (const type of ["close", "destroy"]) source.on(type, () => this.destroy());
  this._read = () => {
    if (!isPaused || !source.resume) return;
    isPaused = false;
    source.resume();
  };
  for (const name of Object.keys(source)) {
    if (this[name] === undefined && typeof source[name] === "function") this[name] = source[name].bind(source);
  }
  return this;
}

module.exports = { forgetFullTargets, pipe, unpipe, wrap };
