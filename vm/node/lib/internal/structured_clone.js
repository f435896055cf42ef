const types = require("util/types");

const ERRORS = { EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };

function refuse(value) {
  throw new DOMException(
    `${typeof value === "object" ? `#<${binding.classOf(value)}>` : String(value)} could not be cloned.`,
    "DataCloneError",
  );
}

// A copy without the parts that could lead back to it.
function createShell(value, clone) {
  if (Array.isArray(value)) return new Array(value.length);
  if (ArrayBuffer.isView(value))
    return new globalThis[binding.classOf(value)](
      clone(value.buffer),
      value.byteOffset,
      value.length ?? value.byteLength,
    );
  if (types.isBoxedPrimitive(value)) return Object(clone(value.valueOf()));
  switch (binding.classOf(value)) {
    case "Object":
    case "Arguments":
      return {};
    case "Map":
      return new Map();
    case "Set":
      return new Set();
    case "Date":
      return new Date(value);
    case "RegExp":
      return new RegExp(value);
    case "ArrayBuffer":
      return value.slice(0);
    case "SharedArrayBuffer":
      return value;
    case "Error":
      return Object.assign(new (ERRORS[value.name] ?? Error)(value.message), { stack: value.stack });
    default:
      return refuse(value);
  }
}

exports.structuredClone = function structuredClone(root, { transfer = [] } = {}) {
  const copies = new Map();
  const define = (copy, key, value, enumerable) =>
    Object.defineProperty(copy, key, { value: clone(value), enumerable, writable: true, configurable: true });

  function clone(value) {
    if (typeof value === "function" || typeof value === "symbol") refuse(value);
    if (typeof value !== "object" || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    const copy = createShell(value, clone);
    copies.set(value, copy);
    if (copy instanceof Map) value.forEach((member, key) => copy.set(clone(key), clone(member)));
    if (copy instanceof Set) value.forEach(member => copy.add(clone(member)));
    if (copy instanceof Error && "cause" in value) define(copy, "cause", value.cause, false);
    if (Array.isArray(copy) || copy.constructor === Object) {
      for (const key of Object.keys(value)) define(copy, key, value[key], true);
    }
    return copy;
  }

  const result = clone(root);
  for (const buffer of transfer) buffer.transfer();
  return result;
};
