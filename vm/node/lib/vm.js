// A context is a realm of its own. The object that stands for it is copied to its global before a run, and back after.
const { checkType, invalidType, withMissing } = require("internal/errors");

const realms = new WeakMap();
const placed = (text, options) => "\n".repeat(Math.max(options?.lineOffset ?? 0, 0)) + text;
const nameIn = options => (typeof options === "string" ? options : options?.filename) ?? "evalmachine.<anonymous>";

function createContext(context = {}) {
  if (!realms.has(checkType(context, "contextObject", "object"))) {
    const [global, run] = binding.createRealm();
    const value = binding.createConsole({ write() {} }, { write() {} }); // As in Node, nobody sees its output.
    Object.defineProperty(global, "console", { value, writable: true, configurable: true });
    realms.set(context, { global, run, builtIns: new Set(Reflect.ownKeys(global)), copied: new Map() });
  }
  return context;
}

// Only what has changed since the last copy, in either direction, because a script may hold the global too.
function copyChanges(from, to, values, copied) {
  for (const key of copied.keys().filter(known => !(known in from))) {
    Reflect.deleteProperty(to, key);
    copied.delete(key);
  }
  for (const [key, value] of values) {
    if (copied.has(key) && Object.is(copied.get(key), value)) continue;
    Reflect.set(to, key, value);
    copied.set(key, value);
  }
}

function runInContext(text, context, options) {
  if (!realms.has(context)) throw invalidType("contextifiedObject", "a vm.Context", context);
  const { global, run, builtIns, copied } = realms.get(context);
  const valuesOf = (object, isWanted = () => true) =>
    Reflect.ownKeys(object)
      .filter(isWanted)
      .map(key => [key, object[key]]);
  const isOwnData = key =>
    (copied.has(key) || !builtIns.has(key)) && "value" in Reflect.getOwnPropertyDescriptor(global, key);
  copyChanges(context, global, valuesOf(context), copied);
  try {
    return run(placed(text, options), nameIn(options));
  } finally {
    copyChanges(global, context, valuesOf(global, isOwnData), copied);
  }
}

const runInThisContext = (text, options) => binding.runScript(placed(text, options), nameIn(options));
const runInNewContext = (text, context, options) => runInContext(text, createContext(context), options);
const compileFunction = (text, parameters = [], options = undefined) =>
  binding.compileFunction(placed(text, options), nameIn(options), parameters);

class Script {
  #text;
  #name;

  constructor(text, options) {
    [this.#text, this.#name] = [placed(text, options), nameIn(options)];
    compileFunction(this.#text, [], this.#name); // For its syntax errors.
  }

  runInThisContext() {
    return runInThisContext(this.#text, this.#name);
  }
  runInContext(context) {
    return runInContext(this.#text, context, this.#name);
  }
  runInNewContext(context) {
    return runInNewContext(this.#text, context, this.#name);
  }
}

module.exports = withMissing("vm", "measureMemory", {
  compileFunction,
  createContext,
  runInContext,
  runInNewContext,
  runInThisContext,
  Script,
  isContext: context => realms.has(context),
});
