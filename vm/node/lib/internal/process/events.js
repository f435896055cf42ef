// `process` as an EventEmitter. The host runs this as soon as `events` has loaded, so it loads little else.
const EventEmitter = require("events");

Object.setPrototypeOf(Object.getPrototypeOf(process), EventEmitter.prototype);
EventEmitter.call(process);

// A signal is caught for as long as it has a listener, or something of the host's needs it.
const watches = new Map();

function watch(name) {
  const { signals } = require("internal/constants");
  if (!Object.hasOwn(signals, name)) return undefined;
  const number = signals[name];
  if (!watches.has(number)) {
    const watched = { names: new Set(), actions: [] };
    watched.id = binding.watchSignal(number, () => {
      for (const action of watched.actions) action();
      for (const known of [...watched.names]) process.emit(known, known, number);
    });
    if (watched.id < 0) throw require("internal/system").callError(watched.id, "uv_signal_start");
    watches.set(number, watched);
  }
  return watches.get(number);
}

const addListener = (name, listener) => EventEmitter.prototype.on.call(process, name, listener);

addListener("newListener", name => {
  if (typeof name !== "string") return;
  if (name.startsWith("SIG") && binding.threadId() === 0) watch(name)?.names.add(name);
  if ((name === "message" || name === "disconnect") && process._parentChannel) {
    process.nextTick(require, "internal/process/parent");
  }
});

addListener("removeListener", name => {
  for (const [number, { id, names, actions }] of watches) {
    if (process.listenerCount(name) > 0 || !names.delete(name) || names.size + actions.length > 0) continue;
    binding.cancel(id);
    watches.delete(number);
  }
});

if (binding.option("--no-warnings").length === 0 && process.env.NODE_NO_WARNINGS !== "1") {
  addListener("warning", warning => require("internal/process/warnings").print(warning));
}

exports.keepWatching = (name, action) => binding.threadId() === 0 && watch(name).actions.push(action);

let capture = null;
let route = null; // Says whether a domain has taken the error.

exports.setErrorRouter = router => (route = router);

exports.hasUncaughtExceptionCaptureCallback = () => capture !== null;

exports.setUncaughtExceptionCaptureCallback = callback => {
  const { coded, invalidType } = require("internal/errors");
  if (callback !== null && typeof callback !== "function")
    throw invalidType("fn", "of type function or null", callback);
  if (callback !== null && capture !== null) {
    const message = "`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active";
    throw coded(Error, "ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET", message);
  }
  capture = callback;
};

exports.takesUncaught = () => capture !== null || route !== null || process.listenerCount("uncaughtException") > 0;

// Says whether the program may go on.
exports.offerUncaught = (error, isRejection) => {
  const origin = isRejection ? "unhandledRejection" : "uncaughtException";
  process.emit("uncaughtExceptionMonitor", error, origin);
  if (route?.(error)) return true;
  if (capture === null) return process.emit("uncaughtException", error, origin);
  capture(error);
  return true;
};
