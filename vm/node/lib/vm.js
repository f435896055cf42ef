// Scripts, and the contexts that they run in. A context is a realm of its own, whose global object is a live view of
// the object that was given to createContext.
const {
  checkArray,
  checkInt32,
  checkOneOf,
  checkType,
  checkUint32,
  invalidType,
  invalidValue,
  unsupported,
} = require("internal/errors");

const constants = Object.freeze({
  __proto__: null,
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol("vm_dynamic_import_main_context_default"),
  DONT_CONTEXTIFY: Symbol("vm_context_no_contextify"),
});

const mainRealm = { run: binding.runScript, compile: binding.compileFunction, hasOwnJobs: false };
const realms = new WeakMap();

const withFilename = options => (typeof options === "string" ? { filename: options } : options);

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

// What the binding compiles.
function describeSource(code, options, defaultName) {
  const { filename = defaultName, lineOffset = 0, columnOffset = 0 } = checkType(options, "options", "object");
  return {
    code,
    filename: checkType(filename, "options.filename", "string"),
    lineOffset: checkInt32(lineOffset, "options.lineOffset"),
    columnOffset: checkInt32(columnOffset, "options.columnOffset"),
    importRefusal: importRefusalFor(options.importModuleDynamically),
  };
}

// weft compiles a function only when it is first called, and keeps no bytecode. So the cached data of a text says only
// which text it was made for.
const cachedDataFor = code => require("crypto").createHash("sha256").update(code).digest();

// The properties that a script or a function gets for `cachedData` and `produceCachedData`.
function cacheOutcome(code, { cachedData, produceCachedData = false }) {
  if (cachedData !== undefined && !ArrayBuffer.isView(cachedData)) {
    throw invalidType("options.cachedData", "an instance of Buffer, TypedArray, or DataView", cachedData);
  }
  checkType(produceCachedData, "options.produceCachedData", "boolean");
  if (cachedData !== undefined) {
    const bytes = new Uint8Array(cachedData.buffer, cachedData.byteOffset, cachedData.byteLength);
    return { cachedDataRejected: !cachedDataFor(code).equals(bytes) };
  }
  return produceCachedData ? { cachedData: cachedDataFor(code), cachedDataProduced: true } : {};
}

function runIn(realm, source, options = {}) {
  const { timeout, displayErrors = true, breakOnSigint = false } = checkType(options, "options", "object");
  if (timeout !== undefined) checkUint32(timeout, "options.timeout", 1);
  checkType(displayErrors, "options.displayErrors", "boolean");
  checkType(breakOnSigint, "options.breakOnSigint", "boolean");
  return realm.run(source, realm.hasOwnJobs, displayErrors, timeout ?? 0, breakOnSigint);
}

class Script {
  #source;

  constructor(code, options = {}) {
    options = withFilename(options);
    this.#source = describeSource(`${code}`, options, "evalmachine.<anonymous>");
    const cached = cacheOutcome(this.#source.code, options);
    this.sourceMapURL = binding.checkScript(this.#source) || undefined;
    Object.assign(this, cached);
  }

  createCachedData() {
    return cachedDataFor(this.#source.code);
  }

  runInThisContext(options) {
    return runIn(mainRealm, this.#source, options);
  }

  runInContext(context, options) {
    return runIn(realmOf(context), this.#source, options);
  }

  runInNewContext(object, options) {
    return this.runInContext(createContextFor(object, options), options);
  }
}

// Without a Script, so that the text is parsed once.
function runText(realm, code, options = {}) {
  options = withFilename(options);
  const source = describeSource(`${code}`, options, "evalmachine.<anonymous>");
  cacheOutcome(source.code, options);
  return runIn(realm, source, options);
}

const runInThisContext = (code, options) => runText(mainRealm, code, options);
const runInContext = (code, context, options) => runText(realmOf(context), code, options);
const runInNewContext = (code, object, options) => runInContext(code, createContextFor(object, options), options);

// Each extension is the object of a `with` around the function. The body has been checked, so it cannot close it.
function compileWithin(extensions, realm, source, parameters) {
  const scopes = extensions.map((_, index) => `with (this[${index}]) `).join("");
  const code = `${scopes}return function (${parameters.join(", ")}) {\n${source.code}\n}`;
  return Reflect.apply(realm.compile({ ...source, code, lineOffset: source.lineOffset - 1 }, []), extensions, []);
}

const identifier = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

function compileFunction(code, parameters = [], options = {}) {
  checkType(code, "code", "string");
  checkArray(parameters, "params").forEach((name, index) => {
    const isName = /^[a-z_$][\w$]*$/i.test(checkType(name, `params[${index}]`, "string")) || identifier.test(name);
    if (!isName) throw invalidValue(`params[${index}]`, name, "is not a name");
  });
  const source = describeSource(code, options, "");
  const cached = cacheOutcome(code, options);
  const { parsingContext, contextExtensions = [] } = options;
  if (parsingContext !== undefined && !realms.has(parsingContext)) {
    throw invalidType("options.parsingContext", "an instance of Context", parsingContext);
  }
  checkArray(contextExtensions, "options.contextExtensions").forEach((extension, index) =>
    checkType(extension, `options.contextExtensions[${index}]`, "object"),
  );

  const realm = parsingContext === undefined ? mainRealm : realms.get(parsingContext);
  const plain = realm.compile(source, parameters);
  const compiled = contextExtensions.length === 0 ? plain : compileWithin(contextExtensions, realm, source, parameters);
  return Object.assign(compiled, cached);
}

function measureMemory(options = {}) {
  const { mode = "summary", execution = "default" } = checkType(options, "options", "object");
  checkOneOf(mode, "options.mode", ["summary", "detailed"]);
  checkOneOf(execution, "options.execution", ["default", "eager"]);
  if (mode === "detailed") return Promise.reject(unsupported("The memory of each context"));
  if (execution === "eager") binding.load("", "weft", undefined).collect();
  const bytes = process.memoryUsage().heapUsed;
  return Promise.resolve({ total: { jsMemoryEstimate: bytes, jsMemoryRange: [bytes, bytes] } });
}

module.exports = {
  compileFunction,
  constants,
  createContext,
  createScript: (code, options) => new Script(code, options),
  isContext,
  measureMemory,
  runInContext,
  runInNewContext,
  runInThisContext,
  Script,
};
