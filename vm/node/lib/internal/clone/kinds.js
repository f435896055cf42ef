// The kinds of object that need care when they are cloned: views, errors and blobs.

// By the names of their classes.
const VIEWS = {
  __proto__: null,
  ...{ Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array },
  ...{ Float16Array, Float32Array, Float64Array, BigInt64Array, BigUint64Array, DataView },
};
const ERRORS = { __proto__: null, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };

// The tag spares loading the module for any other object.
function isBlob(object) {
  const tag = object[Symbol.toStringTag];
  return (tag === "Blob" || tag === "File") && require("internal/blob").isBlob(object);
}

// An error has these, but for its name, only as data of its own.
function describeError(error) {
  const [message, cause] = ["message", "cause"].map(key => Object.getOwnPropertyDescriptor(error, key));
  const { name, stack } = error;
  return {
    name: `${name}` in ERRORS ? `${name}` : "Error",
    message: message && "value" in message ? `${message.value}` : undefined,
    stack: typeof stack === "string" ? stack : undefined,
    hasCause: cause !== undefined && "value" in cause,
    cause: cause?.value,
  };
}

function defineHidden(error, key, value) {
  Object.defineProperty(error, key, { value, writable: true, enumerable: false, configurable: true });
}

// It starts with no stack, since this place is not where it was made.
function createError(name) {
  const error = new (ERRORS[name] ?? Error)();
  defineHidden(error, "stack", undefined);
  return error;
}

// No setter of a prototype's runs, so a key "__proto__" is one like any other.
function defineData(object, key, value) {
  if (key in object)
    Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
  else object[key] = value;
}

function refusalFor(value) {
  const kind = typeof value === "object" ? binding.classOf(value) : undefined;
  if (kind === "Lua") return "A Lua value could not be cloned: weft.copy() makes a copy of a table.";
  return `${kind ? `#<${kind === "Proxy" ? "Object" : kind}>` : String(value)} could not be cloned.`;
}

const DETACHED = "An ArrayBuffer is detached and could not be cloned.";
const BORROWED = "The ArrayBuffer of a WebAssembly.Memory cannot be transferred.";

module.exports = {
  BORROWED,
  createError,
  defineData,
  defineHidden,
  describeError,
  DETACHED,
  isBlob,
  refusalFor,
  VIEWS,
};
