// What becomes of a rejection that nothing has handled, under each setting of --unhandled-rejections.
const mode = binding.option("--unhandled-rejections").at(-1) ?? "throw";
const reported = new WeakSet();

const hasStack = reason => typeof reason === "object" && reason !== null && Object.hasOwn(reason, "stack");
const describe = reason => (typeof reason === "string" ? reason : binding.inspect(reason, {}));

function toError(reason) {
  if (hasStack(reason)) return reason;
  const error = new Error(
    "This error originated either by throwing inside of an async function without a catch block, or by rejecting a " +
      `promise which was not handled with .catch(). The promise rejected with the reason "${describe(reason)}".`,
  );
  Object.defineProperty(error, "name", { value: "UnhandledPromiseRejection", writable: true, configurable: true });
  return Object.assign(error, { code: "ERR_UNHANDLED_REJECTION" });
}

function warn(reason) {
  process.emitWarning(hasStack(reason) ? String(reason.stack) : describe(reason), "UnhandledPromiseRejectionWarning");
}

exports.reportUnhandled = (promise, reason) => {
  reported.add(promise);
  const emit = () => process.emit("unhandledRejection", reason, promise);
  if (mode === "strict") {
    process.nextTick(() => emit() || warn(reason));
    binding.throwRejection(toError(reason));
  }
  const isHeard = emit();
  if (mode === "none" || (isHeard && mode !== "warn")) return;
  if (mode === "throw") binding.throwRejection(toError(reason));
  warn(reason);
  if (mode === "warn-with-error-code") process.exitCode = 1;
};

exports.reportHandled = promise => {
  if (!reported.delete(promise) || process.emit("rejectionHandled", promise)) return;
  process.emitWarning("Promise rejection was handled asynchronously", "PromiseRejectionHandledWarning");
};
