// What Web IDL gives every class of the web platform.
const { invalidThis, invalidType } = require("internal/errors");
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
    return `${this.constructor.name} ${inspect(fields, { ...options, depth })}`;
  }
  Object.defineProperty(prototype, customInspect, { value: show, writable: true, configurable: true });
};

exports.defineConstants = (Class, constants) => {
  for (const [name, value] of Object.entries(constants)) {
    for (const holder of [Class, Class.prototype]) Object.defineProperty(holder, name, { value, enumerable: true });
  }
};

exports.isObject = value => (typeof value === "object" && value !== null) || typeof value === "function";

// Gives `value` if `isInstance` accepts it, or else what is behind it, if it is a Proxy of one. See proxies.h.
exports.findInstance = (value, isInstance) => {
  if (isInstance(value)) return value;
  const target = binding.behindProxies(value);
  return isInstance(target) ? target : undefined;
};

exports.checkThis = (value, isInstance, name) => {
  const instance = exports.findInstance(value, isInstance);
  if (!instance) throw invalidThis(name);
  return instance;
};

exports.toUSVString = value => (typeof value === "string" ? value : `${value}`).toWellFormed();

const NO_MEMBERS = Object.freeze({ __proto__: null });

exports.toDictionary = (value, name) => {
  if (value === undefined || value === null) return NO_MEMBERS;
  if (!exports.isObject(value)) throw invalidType(name, "of type object", value);
  return value;
};
