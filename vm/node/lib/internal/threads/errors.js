// An uncaught error on its way from a worker to its parent. Unlike a clone, it keeps properties such as `code`.
const { createError, defineHidden } = require("internal/clone/kinds");

const MAX_CAUSES = 16;

// What cannot be cloned is shown instead.
function describe(value, depth = 0) {
  if (binding.classOf(value) !== "Error" || depth > MAX_CAUSES) {
    try {
      return { value: structuredClone(value) };
    } catch {
      return { value: binding.inspect(value, {}) };
    }
  }
  const properties = [];
  for (const key of new Set([...Object.getOwnPropertyNames(value), "name", "message", "code"])) {
    const enumerable = Object.prototype.propertyIsEnumerable.call(value, key);
    try {
      if (key in value && typeof value[key] !== "function") {
        properties.push({ key, enumerable, description: describe(value[key], depth + 1) });
      }
    } catch {
      // A getter that throws has no value to send.
    }
  }
  const types = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
  return { type: types.find(type => value instanceof type)?.name, properties };
}

function revive({ value, type, properties }) {
  if (!properties) return value;
  const error = createError(type);
  for (const { key, enumerable, description } of properties) {
    const revived = revive(description);
    if (key === "name" && !enumerable && revived === error.name) continue;
    defineHidden(error, key, revived);
    Object.defineProperty(error, key, { enumerable });
  }
  return error;
}

module.exports = { describe, revive };
