// Errors that carry Node's codes, and the checks of arguments that throw them.

function toString() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

const hidden = value => ({ __proto__: null, value, writable: true, configurable: true });

// Makes the stack begin with the name and the code. It is read here because that is when its text is settled.
function showCode(error, code, above) {
  Object.defineProperty(error, "name", hidden(`${error.name} [${code}]`));
  Error.captureStackTrace(error, above);
  void error.stack;
  delete error.name;
  Object.defineProperty(error, "toString", hidden(toString));
}

function coded(Type, code, message, fields) {
  const error = new Type(message);
  if (`${code}`.startsWith("ERR_")) showCode(error, code, coded);
  else Error.captureStackTrace(error, coded);
  return Object.assign(error, { code }, fields);
}

const shorten = (text, limit, kept = limit) => (text.length > limit ? `${text.slice(0, kept)}...` : text);

// What follows "Received" in a complaint about a type.
function describe(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value === "object") {
    const name = value.constructor?.name;
    return name === undefined ? binding.inspect(value, { depth: -1 }) : `an instance of ${name}`;
  }
  if (typeof value !== "string") return `type ${typeof value} (${binding.inspect(value, { colors: false })})`;
  const text = shorten(value, 28, 25);
  return `type string (${text.includes("'") ? JSON.stringify(text) : `'${text}'`})`;
}

// A name such as "options.mode" is that of a property.
const kindOf = name => (name.includes(".") ? "property" : "argument");

// `expected` completes "must be", as in "of type string or an instance of Buffer". The name may be "first argument".
function invalidType(name, expected, value) {
  const subject = name.endsWith(" argument") ? name : `"${name}" ${kindOf(name)}`;
  return coded(TypeError, "ERR_INVALID_ARG_TYPE", `The ${subject} must be ${expected}. Received ${describe(value)}`);
}

function invalidValue(name, value, reason = "is invalid", Type = TypeError) {
  const message = `The ${kindOf(name)} '${name}' ${reason}. Received ${shorten(binding.inspect(value, {}), 128)}`;
  return coded(Type, "ERR_INVALID_ARG_VALUE", message);
}

function outOfRange(name, expected, value) {
  const isLarge = (Number.isInteger(value) || typeof value === "bigint") && Math.abs(Number(value)) > 2 ** 32;
  const shown = binding.inspect(value, {});
  const received = isLarge ? shown.replace(/(?<=\d)(?=(\d{3})+n?$)/g, "_") : shown;
  const message = `The value of "${name}" is out of range. It must be ${expected}. Received ${received}`;
  return coded(RangeError, "ERR_OUT_OF_RANGE", message);
}

function missingArguments(...names) {
  const quoted = names.map(name => `"${name}"`);
  const last = quoted.pop();
  const list = quoted.length === 0 ? last : `${quoted.join(", ")}${quoted.length > 1 ? "," : ""} and ${last}`;
  return coded(TypeError, "ERR_MISSING_ARGS", `The ${list} argument${names.length > 1 ? "s" : ""} must be specified`);
}

function invalidReturn(expected, functionName, value) {
  const message = `Expected ${expected} to be returned from the "${functionName}" function but got ${describe(value)}.`;
  return coded(TypeError, "ERR_INVALID_RETURN_VALUE", message);
}

const invalidThis = type => coded(TypeError, "ERR_INVALID_THIS", `Value of "this" must be of type ${type}`);
const illegalConstructor = () => coded(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
const notImplemented = method => coded(Error, "ERR_METHOD_NOT_IMPLEMENTED", `The ${method} method is not implemented`);

const isGiven = value => value !== undefined && value !== null;

// Each check gives its value back.

// `type` is a result of `typeof`. Neither null nor an Array passes for an object.
function checkType(value, name, type) {
  if (typeof value !== type || (type === "object" && (value === null || Array.isArray(value)))) {
    throw invalidType(name, `of type ${type}`, value);
  }
  return value;
}

function checkArray(value, name) {
  if (!Array.isArray(value)) throw invalidType(name, "an instance of Array", value);
  return value;
}

function checkInteger(value, name, lowest = 0, highest = Number.MAX_SAFE_INTEGER) {
  if (!Number.isInteger(checkType(value, name, "number"))) throw outOfRange(name, "an integer", value);
  if (value < lowest || value > highest) throw outOfRange(name, `>= ${lowest} && <= ${highest}`, value);
  return value;
}

const checkInt32 = (value, name, lowest = -(2 ** 31)) => checkInteger(value, name, lowest, 2 ** 31 - 1);
const checkUint32 = (value, name, lowest = 0) => checkInteger(value, name, lowest, 2 ** 32 - 1);

// Either bound may be left out. With one, NaN does not pass.
function checkNumber(value, name, lowest, highest) {
  checkType(value, name, "number");
  if ((lowest === undefined || value >= lowest) && (highest === undefined || value <= highest)) return value;
  const bounds = [lowest !== undefined && `>= ${lowest}`, highest !== undefined && `<= ${highest}`];
  throw outOfRange(name, bounds.filter(Boolean).join(" && "), value);
}

function checkOneOf(value, name, choices) {
  if (choices.includes(value)) return value;
  const list = choices.map(choice => (typeof choice === "string" ? `'${choice}'` : String(choice))).join(", ");
  throw invalidValue(name, value, `must be one of: ${list}`);
}

// Anything that looks like an AbortSignal passes, since packages bring their own.
function checkGivenSignal(signal, name) {
  if (typeof signal === "object" && signal !== null && "aborted" in signal) return signal;
  throw invalidType(name, "an instance of AbortSignal", signal);
}

const checkSignal = (signal, name = "options.signal") =>
  signal === undefined ? signal : checkGivenSignal(signal, name);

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

class AbortError extends Error {
  constructor(message = "The operation was aborted", options = undefined) {
    super(message, options);
    this.code = "ABORT_ERR";
    this.name = "AbortError";
  }
}
Object.defineProperty(AbortError.prototype, "name", hidden("AbortError"));

const abortError = signal => new AbortError(undefined, signal && { cause: signal.reason });

function unsupported(what) {
  return coded(Error, "ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", `${what} is not available in weft`);
}

// Adds functions that say what is missing when they are called, since tools import much that they never use.
function withMissing(moduleName, names, target = {}) {
  for (const name of names.split(/\s+/)) {
    const value = function () {
      throw unsupported(`${moduleName}.${name}`);
    };
    Object.defineProperty(value, "name", { value: name });
    Object.defineProperty(target, name, { ...hidden(value), enumerable: true });
  }
  return target;
}

module.exports = {
  AbortError,
  abortError,
  checkArray,
  checked,
  checkGivenSignal,
  checkInt32,
  checkInteger,
  checkNumber,
  checkOneOf,
  checkSignal,
  checkType,
  checkUint32,
  coded,
  describe,
  illegalConstructor,
  invalidReturn,
  invalidThis,
  invalidType,
  invalidValue,
  isGiven,
  missingArguments,
  notImplemented,
  outOfRange,
  showCode,
  systemError,
  unsupported,
  withMissing,
};
