// process.emitWarning, and the listener that prints warnings.
const { checkType, invalidType } = require("internal/errors");
const { defineMembers } = require("internal/objects");

// The arguments are (type, code, constructor), of which any may be the last, or else one object.
function readOptions(type, code, above) {
  if (type !== null && typeof type === "object" && !Array.isArray(type)) {
    const { ctor, detail } = type;
    return { type: type.type || "Warning", code: type.code, above: ctor, detail };
  }
  if (typeof type === "function") return { above: type };
  return typeof code === "function" ? { type, above: code } : { type, code, above };
}

exports.emitWarning = function emitWarning(warning, ...rest) {
  const { type, code, above, detail } = readOptions(...rest);
  if (type !== undefined) checkType(type, "type", "string");
  if (code !== undefined) checkType(code, "code", "string");
  if (typeof warning === "string") {
    warning = defineMembers(new Error(warning), { name: type || "Warning" });
    if (code !== undefined) warning.code = code;
    if (typeof detail === "string") warning.detail = detail;
    Error.captureStackTrace(warning, above ?? emitWarning);
  } else if (!(warning instanceof Error)) {
    throw invalidType("warning", "of type string or an instance of Error", warning);
  }
  const isDeprecation = warning.name === "DeprecationWarning";
  if (isDeprecation && process.noDeprecation) return;
  const throws = isDeprecation && process.throwDeprecation;
  process.nextTick(() => {
    if (throws) throw warning;
    process.emit("warning", warning);
  });
};

function write(text) {
  const file = binding.option("--redirect-warnings").at(-1) ?? process.env.NODE_REDIRECT_WARNINGS;
  try {
    if (file) return require("fs").appendFileSync(file, `${text}\n`);
  } catch {
    // Then it goes where it would have gone.
  }
  return console.error(text);
}

let hasHinted = false;

exports.print = warning => {
  if (!(warning instanceof Error)) return;
  const isDeprecation = warning.name === "DeprecationWarning";
  const isDisabled = binding.option("--disable-warning").some(name => name === warning.code || name === warning.name);
  if (isDisabled || (isDeprecation && process.noDeprecation)) return;
  const isTraced = process.traceProcessWarnings || (isDeprecation && process.traceDeprecation);
  const toString = typeof warning.toString === "function" ? warning.toString : Error.prototype.toString;
  const label = warning.code ? `[${warning.code}] ` : "";
  const detail = typeof warning.detail === "string" ? `\n${warning.detail}` : "";
  let text = `(node:${process.pid}) ${label}${(isTraced && warning.stack) || toString.call(warning)}${detail}`;
  if (!isTraced && !hasHinted) text += "\n(Use `weft --trace-warnings ...` to show where the warning was created)";
  hasHinted = true;
  write(text);
};
