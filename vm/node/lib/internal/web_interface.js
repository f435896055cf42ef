// What Web IDL gives every class of the web platform.
const { invalidType } = require("internal/errors");
const { customInspect } = require("internal/objects");

// Makes its members enumerable and names it. `util.inspect` will show the `shown` properties of an instance.
exports.defineInterface = (Class, shown) => {
  const { prototype } = Class;
  for (const holder of [Class, prototype]) {
    for (const name of Object.getOwnPropertyNames(holder)) {
      const isBuiltIn = holder === Class ? ["length", "name", "prototype"].includes(name) : name === "constructor";
      if (!isBuiltIn) Object.defineProperty(holder, name, { enumerable: true });
    }
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
  if (!shown) return;
  function show(depth, options, inspect) {
    if (depth < 0) return this.constructor.name;
    const fields = Object.fromEntries(shown.map(name => [name, this[name]]));
    return `${this.constructor.name} ${inspect(fields, { ...options, depth: depth === null ? null : depth - 1 })}`;
  }
  Object.defineProperty(prototype, customInspect, { value: show, writable: true, configurable: true });
};

exports.defineConstants = (Class, constants) => {
  for (const [name, value] of Object.entries(constants)) {
    for (const holder of [Class, Class.prototype]) Object.defineProperty(holder, name, { value, enumerable: true });
  }
};

exports.isObject = value => (typeof value === "object" && value !== null) || typeof value === "function";

exports.toUSVString = value => (typeof value === "string" ? value : `${value}`).toWellFormed();

const NO_MEMBERS = Object.freeze({ __proto__: null });

exports.toDictionary = (value, name) => {
  if (value === undefined || value === null) return NO_MEMBERS;
  if (!exports.isObject(value)) throw invalidType(name, "of type object", value);
  return value;
};
