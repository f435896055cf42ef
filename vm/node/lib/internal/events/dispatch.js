// Calling the listeners of an EventEmitter, and dealing with the promises that they return.

const captureRejectionSymbol = Symbol.for("nodejs.rejection");
const capturesRejections = Symbol("kCapture");

let ordinaryEmit;

// `call` is quicker than `apply`.
function callListener(listener, emitter, values) {
  if (values.length === 0) return listener.call(emitter);
  return values.length === 1 ? listener.call(emitter, values[0]) : listener.apply(emitter, values);
}

function reportRejection(emitter, error, type, values) {
  if (typeof emitter[captureRejectionSymbol] === "function") {
    emitter[captureRejectionSymbol](error, type, ...values);
    return;
  }
  // If the listener of "error" rejects too, capturing that would never end.
  const didCapture = emitter[capturesRejections];
  emitter[capturesRejections] = false;
  try {
    emitter.emit("error", error);
  } finally {
    emitter[capturesRejections] = didCapture;
  }
}

function captureRejection(emitter, outcome, type, values) {
  if (!emitter[capturesRejections]) return;
  try {
    const then = outcome?.then;
    if (typeof then !== "function") return;
    then.call(outcome, undefined, error => process.nextTick(reportRejection, emitter, error, type, values));
  } catch (error) {
    emitter.emit("error", error);
  }
}

// As `emitter.emit(type, value)`, for an event that comes with each chunk or line. The caller looks up
// `emitter._events[type]`, which is quicker by a fixed name.
function emitDirectly(emitter, type, listeners, value) {
  if (emitter.emit !== ordinaryEmit || typeof listeners !== "function") return void emitter.emit(type, value);
  const outcome = listeners.call(emitter, value);
  if (typeof outcome === "object") captureRejection(emitter, outcome, type, [value]);
}

// Whether to emit anything would be in vain. To find that out name by name takes much longer.
const isUnheard = emitter => emitter._eventsCount === 0 && emitter.emit === ordinaryEmit;

module.exports = {
  callListener,
  captureRejection,
  captureRejectionSymbol,
  capturesRejections,
  emitDirectly,
  isUnheard,
  setOrdinaryEmit: emit => (ordinaryEmit = emit),
};
