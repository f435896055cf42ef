// Errors that carry Node's codes, and the checks of arguments that throw them.

function toString() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

// Makes the stack begin with the name and the code. It is read here because that is when its text is settled.
function showCode(error, code, above) {
  Object.defineProperty(error, "name", { value: `${error.name} [${code}]`, writable: true, configurable: true });
  Error.captureStackTrace(error, above);
  void error.stack;
  delete error.name;
  Object.defineProperty(error, "toString", { value: toString, writable: true, configurable: true });
}

function coded(Type, code, message, fields) {
  const error = new Type(message);
  if (`${code}`.startsWith("ERR_")) showCode(error, code, coded);
  else Error.captureStackTrace(error, coded);
  return Object.assign(error, { code }, fields);
}

function describe(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value === "object") return `an instance of ${value.constructor?.name ?? "Object"}`;
  return `type ${typeof value} (${binding.inspect(value, {})})`;
}

function invalidType(name, expected, value) {
  const message = `The "${name}" argument must be ${expected}. Received ${describe(value)}`;
  return coded(TypeError, "ERR_INVALID_ARG_TYPE", message);
}

function invalidValue(name, value, reason = "is invalid") {
  const message = `The argument '${name}' ${reason}. Received ${binding.inspect(value, {})}`;
  return coded(TypeError, "ERR_INVALID_ARG_VALUE", message);
}

function outOfRange(name, expected, value) {
  const message = `The value of "${name}" is out of range. It must be ${expected}. Received ${value}`;
  return coded(RangeError, "ERR_OUT_OF_RANGE", message);
}

function checkType(value, name, type) {
  if (typeof value !== type || value === null) throw invalidType(name, `of type ${type}`, value);
  return value;
}

function checkInteger(value, name, lowest = 0, highest = Number.MAX_SAFE_INTEGER) {
  if (!Number.isInteger(checkType(value, name, "number"))) throw outOfRange(name, "an integer", value);
  if (value < lowest || value > highest) throw outOfRange(name, `>= ${lowest} and <= ${highest}`, value);
  return value;
}

function systemError(errno, syscall, path, dest) {
  const code = binding.errorName(errno);
  const places = (path === undefined ? "" : ` '${path}'`) + (dest === undefined ? "" : ` -> '${dest}'`);
  const error = new Error(`${code}: ${binding.errorText(errno)}, ${syscall}${places}`);
  Error.captureStackTrace(error, systemError);
  return Object.assign(error, { errno, code, syscall }, path !== undefined && { path }, dest !== undefined && { dest });
}

// The binding reports a failure as a negative errno.
function checked(result, syscall, path, dest) {
  if (typeof result === "number" && result < 0) throw systemError(result, syscall, path, dest);
  return result;
}

function abortError(signal) {
  const error = new Error("The operation was aborted", signal && { cause: signal.reason });
  return Object.assign(error, { code: "ABORT_ERR", name: "AbortError" });
}

function unsupported(what) {
  return coded(Error, "ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", `${what} is not available in weft`);
}

// Adds functions that say what is missing when they are called, since tools import much that they never use.
function withMissing(moduleName, names, target = {}) {
  for (const name of names.split(/\s+/)) {
    target[name] = function () {
      throw unsupported(`${moduleName}.${name}`);
    };
  }
  return target;
}

module.exports = {
  abortError,
  checked,
  checkInteger,
  checkType,
  coded,
  invalidType,
  invalidValue,
  outOfRange,
  showCode,
  systemError,
  unsupported,
  withMissing,
};
