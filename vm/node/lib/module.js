// Node's `module`. The loader itself is written in C++. It always reads `_extensions`, `load` and `_compile` from here,
// but calls the members that `defineHooks` makes only once a script has replaced one.
const { invalidValue, withMissing } = require("internal/errors");
const { dirname, join, resolve } = require("path");

const [prototype, cache, extensions, builtinModules] = binding.loaderParts();

function Module(id = "", parent = undefined) {
  Object.assign(this, {
    id,
    path: dirname(id),
    exports: {},
    filename: null,
    loaded: false,
    children: [],
    paths: [],
    parent,
  });
}
Module.prototype = prototype;
prototype.load = require("internal/common_js").load;

const referrerOf = parent => parent?.filename ?? parent?.id ?? "";

function createRequire(place) {
  const path = `${place}`.startsWith("file:") ? require("url").fileURLToPath(place) : place;
  if (typeof path !== "string" || !path.startsWith("/")) {
    throw invalidValue("filename", place, "must be a file URL object, file URL string, or absolute path string");
  }
  return binding.createRequire(path.endsWith("/") ? `${path}index.js` : path);
}

// Gives the file that a name resolves to in these folders, or false.
function findPath(name, folders) {
  const isPath = /^\.{0,2}(\/|$)/.test(name);
  try {
    return binding.resolve("", name, isPath && folders ? { paths: folders } : undefined, { paths: folders });
  } catch (error) {
    if (error.code === "MODULE_NOT_FOUND") return false;
    throw error;
  }
}

function lookupPaths(name, parent) {
  if (Module.isBuiltin(name)) return null;
  if (/^\.\.?(\/|$)/.test(name)) return [dirname(referrerOf(parent))];
  return [...(parent?.paths ?? []), ...binding.globalPaths()];
}

function preloadModules(names) {
  const requireHere = createRequire(join(process.cwd(), "/"));
  for (const name of names ?? []) requireHere(name);
}

function load(name, parent, isMain) {
  if (/^(weft$|lua:)/.test(name)) return binding.load(referrerOf(parent), name, parent);
  const found = Module._resolveFilename(name, parent, isMain);
  return isMain ? binding.runMain(found) : binding.load(referrerOf(parent), found, parent);
}

// 0 for a file, 1 for a folder, and otherwise a negative errno.
function kindOfPath(path) {
  try {
    return require("fs").statSync(path).isDirectory() ? 1 : 0;
  } catch (error) {
    if (error.errno === undefined) throw error;
    return error.errno;
  }
}

// Defines members of Module that a script may replace. `tell` passes each new value on to the loader.
function defineHooks(tell, members) {
  for (const name of Object.keys(members)) {
    const set = value => {
      members[name] = value;
      tell(value);
    };
    Object.defineProperty(Module, name, { get: () => members[name], set, enumerable: true, configurable: true });
  }
}

defineHooks(() => binding.obeyModuleClass(Module), {
  runMain: (path = process.argv[1]) => void Module._load(resolve(path), null, true),
  _load: load,
  _resolveFilename: (name, parent, isMain, options) => binding.resolve(referrerOf(parent), name, options, parent),
});
defineHooks(() => binding.obeyWrapper(Module), {
  wrap: text => Module.wrapper[0] + text + Module.wrapper[1],
  wrapper: new Proxy(["(function (exports, require, module, __filename, __dirname) { ", "\n});"], {
    set(parts, index, text) {
      binding.obeyWrapper(Module);
      return Reflect.set(parts, index, text);
    },
  }),
});
defineHooks(binding.replaceCache, { _cache: cache });

module.exports = Object.assign(withMissing("module", "register SourceMap", Module), {
  builtinModules,
  createRequire,
  Module,
  globalPaths: binding.globalPaths(),
  syncBuiltinESMExports: binding.refreshCoreExports,
  _extensions: extensions,
  _findPath: findPath,
  _initPaths: () => void (Module.globalPaths = binding.globalPaths()), // The loader reads NODE_PATH at each search.
  _nodeModulePaths: binding.modulePaths,
  _pathCache: Object.create(null),
  _preloadModules: preloadModules,
  _resolveLookupPaths: lookupPaths,
  _stat: kindOfPath,
  findSourceMap: () => undefined, // Scripts are not given the maps that weft reads.
  isBuiltin: name => typeof name === "string" && binding.isCoreModule(name),
});
