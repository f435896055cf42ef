// Node's `vm`: compiling text, and running it in this realm or in a context.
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
const {
  constants,
  createContext,
  createContextFor,
  importRefusalFor,
  isContext,
  realmOf,
  realms,
} = require("internal/vm_contexts");

const mainRealm = { run: binding.runScript, compile: binding.compileFunction, hasOwnJobs: false };

const withFilename = options => (typeof options === "string" ? { filename: options } : options);

// The text and its place, in the form that the binding takes.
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

// This makes no Script, whose constructor would parse the text a second time.
function runText(realm, code, options = {}) {
  options = withFilename(options);
  const source = describeSource(`${code}`, options, "evalmachine.<anonymous>");
  cacheOutcome(source.code, options);
  return runIn(realm, source, options);
}

const runInThisContext = (code, options) => runText(mainRealm, code, options);
const runInContext = (code, context, options) => runText(realmOf(context), code, options);
const runInNewContext = (code, object, options) => runInContext(code, createContextFor(object, options), options);

// Each extension becomes a `with` statement around the function. The body has already been compiled by itself, so it
// has no stray brace with which to break out.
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
