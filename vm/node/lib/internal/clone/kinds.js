// What the structured clone algorithm sees in an object. It goes by the object's internal slots, which a script cannot
// fake or hide. `structuredClone` and `v8.serialize` share this.

// By the names of their classes.
const VIEWS = {
  __proto__: null,
  ...{ Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array },
  ...{ Float16Array, Float32Array, Float64Array, BigInt64Array, BigUint64Array, DataView },
};
const ERRORS = { __proto__: null, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };
const BOXES = { __proto__: null, boolean: Boolean, number: Number, string: String, bigint: BigInt };

// The name of its class, or "Boxed" or "View".
function kindOf(object) {
  if (binding.boxedType(object) !== "") return binding.boxedType(object) in BOXES ? "Boxed" : "Symbol";
  return ArrayBuffer.isView(object) ? "View" : binding.classOf(object);
}

// The tag spares loading the module for any other object.
function isBlob(object) {
  const tag = object[Symbol.toStringTag];
  return (tag === "Blob" || tag === "File") && require("internal/blob").isBlob(object);
}

const unbox = box => BOXES[binding.boxedType(box)].prototype.valueOf.call(box);
const timeOf = date => Date.prototype.getTime.call(date);
const entriesOf = map => Array.from(Map.prototype.entries.call(map));
const membersOf = set => Array.from(Set.prototype.values.call(set));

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
  return `${kind ? `#<${kind === "Proxy" ? "Object" : kind}>` : String(value)} could not be cloned.`;
}

const DETACHED = "An ArrayBuffer is detached and could not be cloned.";

module.exports = {
  createError,
  defineData,
  defineHidden,
  describeError,
  DETACHED,
  entriesOf,
  isBlob,
  kindOf,
  membersOf,
  refusalFor,
  timeOf,
  unbox,
  VIEWS,
};
