// A context is a realm of its own. The object that stands for it is copied to its global before a run, and back after.
const { checkType, invalidType, withMissing } = require("internal/errors");

const realms = new WeakMap();
const placed = (text, options) => "\n".repeat(Math.max(options?.lineOffset ?? 0, 0)) + text;
const nameIn = options => (typeof options === "string" ? options : options?.filename) ?? "evalmachine.<anonymous>";

function createContext(context = {}) {
  if (!realms.has(checkType(context, "contextObject", "object"))) {
    const [global, run] = binding.createRealm();
    global.console = binding.createConsole({ write() {} }, { write() {} }); // As in Node, nobody sees its output.
    realms.set(context, { global, run, builtIns: new Set(Reflect.ownKeys(global)) });
  }
  return context;
}

function runInContext(text, context, options) {
  if (!realms.has(context)) throw invalidType("contextifiedObject", "a vm.Context", context);
  const { global, run, builtIns } = realms.get(context);
  const ownKeys = () => Reflect.ownKeys(global).filter(key => !builtIns.has(key));
  for (const key of ownKeys().filter(known => !(known in context))) Reflect.deleteProperty(global, key);
  for (const key of Reflect.ownKeys(context)) Reflect.set(global, key, context[key]);
  try {
    return run(placed(text, options), nameIn(options));
  } finally {
    for (const key of ownKeys()) Reflect.set(context, key, global[key]);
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
