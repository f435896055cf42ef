// The contexts of `vm`. Each is a realm of its own, whose global object is a live view of the object that was given to
// createContext.
const { checkOneOf, checkType, invalidType } = require("internal/errors");

const constants = Object.freeze({
  __proto__: null,
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol("vm_dynamic_import_main_context_default"),
  DONT_CONTEXTIFY: Symbol("vm_context_no_contextify"),
});

const realms = new WeakMap(); // By a context's object, and by its global: the functions that run text there.

function checkContextObject(object, name) {
  if (typeof object !== "object" || object === null) throw invalidType(name, "of type object", object);
  return object;
}

function isContext(object) {
  return realms.has(checkContextObject(object, "object"));
}

function realmOf(context) {
  if (!isContext(context)) throw invalidType("contextifiedObject", "an vm.Context", context);
  return realms.get(context);
}

// The code of the error with which import() is to fail, or nothing. A callback would have to make a vm.Module, and
// those exist in Node only behind a flag.
function importRefusalFor(loader) {
  if (loader === constants.USE_MAIN_CONTEXT_DEFAULT_LOADER) return "";
  if (loader === undefined) return "ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING";
  checkType(loader, "options.importModuleDynamically", "function");
  return "ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING_FLAG";
}

function readCodeGeneration(codeGeneration = {}, name) {
  const { strings = true, wasm = true } = checkType(codeGeneration, name, "object");
  return {
    strings: checkType(strings, `${name}.strings`, "boolean"),
    wasm: checkType(wasm, `${name}.wasm`, "boolean"),
  };
}

// As in Node, nobody sees what a context's own console prints.
function createSilentConsole() {
  const nowhere = { write() {} };
  const owner = { _stdout: nowhere, _stderr: nowhere };
  const functions = binding.createConsole(owner, () => ({}), 0, true);
  Object.assign(owner, functions); // Some of them print through the owner's `log`.
  return functions;
}

function createContext(object = {}, options = {}) {
  const isPlain = object === constants.DONT_CONTEXTIFY;
  if (!isPlain && isContext(object)) return object;
  const { name = "", origin = "", codeGeneration, microtaskMode } = checkType(options, "options", "object");
  // These two only label a context in Node's inspector.
  checkType(name, "options.name", "string");
  checkType(origin, "options.origin", "string");
  checkOneOf(microtaskMode, "options.microtaskMode", ["afterEvaluate", undefined]);
  importRefusalFor(options.importModuleDynamically);
  const { strings, wasm } = readCodeGeneration(codeGeneration, "options.codeGeneration");

  const sandbox = isPlain ? undefined : object;
  const [global, run, compile] = binding.createRealm(sandbox, createSilentConsole(), strings, wasm);
  const realm = { run, compile, hasOwnJobs: microtaskMode === "afterEvaluate" };
  realms.set(global, realm);
  return isPlain ? global : (realms.set(object, realm), object);
}

function createContextFor(object, options) {
  if (!options) return createContext(object);
  const { contextName: name = "", contextOrigin: origin = "", microtaskMode } = options;
  checkType(name, "options.contextName", "string");
  checkType(origin, "options.contextOrigin", "string");
  const codeGeneration = readCodeGeneration(options.contextCodeGeneration, "options.contextCodeGeneration");
  return createContext(object, { name, origin, codeGeneration, microtaskMode });
}

module.exports = { constants, createContext, createContextFor, importRefusalFor, isContext, realmOf, realms };
