// The face of the loader, which is written in C++. It obeys `_extensions` and `_compile`, and the members that
// `defineHooks` makes once a script has replaced them.
const { invalidValue, withMissing } = require("internal/errors");
const { dirname, extname, join, resolve } = require("path");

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

const referrerOf = parent => parent?.filename ?? parent?.id ?? "";

function createRequire(place) {
  const path = `${place}`.startsWith("file:") ? require("url").fileURLToPath(place) : place;
  if (!path?.startsWith?.("/")) throw invalidValue("filename", place, "must be a file URL or an absolute path");
  return binding.createRequire(path.endsWith("/") ? `${path}index.js` : path);
}

prototype.load = function (filename) {
  Object.assign(this, { filename, paths: binding.modulePaths(dirname(filename)) });
  (extensions[extname(filename)] ?? extensions[".js"])(this, filename);
  this.loaded = true;
};

// The file, or false.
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
  return /^\.\.?(\/|$)/.test(name) ? [dirname(referrerOf(parent))] : (parent?.paths ?? []);
}

function preloadModules(names) {
  const requireHere = createRequire(join(process.cwd(), "/"));
  for (const name of names ?? []) requireHere(name);
}

function runMain(path = process.argv[1]) {
  binding.setMainPath(Module._resolveFilename(resolve(path), null, true));
  Module._load(resolve(path), null, true);
}

// The loader is told of each change.
function defineHooks(tell, members) {
  for (const name of Object.keys(members)) {
    const set = value => {
      members[name] = value;
      tell(value);
    };
    Object.defineProperty(Module, name, { get: () => members[name], set, enumerable: true, configurable: true });
  }
}

const isInNoFile = name => /^(weft$|lua:)/.test(name);
defineHooks(() => binding.obeyModuleClass(Module), {
  _load: (name, parent, isMain) =>
    binding.load(referrerOf(parent), isInNoFile(name) ? name : Module._resolveFilename(name, parent, isMain), parent),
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

module.exports = Object.assign(withMissing("module", "register SourceMap syncBuiltinESMExports", Module), {
  builtinModules,
  createRequire,
  Module,
  runMain,
  globalPaths: [],
  _extensions: extensions,
  _findPath: findPath,
  _initPaths() {}, // NODE_PATH is read at each search.
  _nodeModulePaths: binding.modulePaths,
  _pathCache: Object.create(null),
  _preloadModules: preloadModules,
  _resolveLookupPaths: lookupPaths,
  findSourceMap: () => undefined, // None is ever read.
  isBuiltin: name => builtinModules.includes(name.replace(/^node:/, "")),
});
