// The face of the loader, which is written in C++. It obeys `_cache`, `_extensions` and `_compile`,
// and goes through `_load` and `_resolveFilename` once a script has replaced either.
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

function preloadModules(names) {
  const requireHere = createRequire(join(process.cwd(), "/"));
  for (const name of names ?? []) requireHere(name);
}

function runMain(path = process.argv[1]) {
  binding.setMainPath(Module._resolveFilename(resolve(path), null, true));
  Module._load(resolve(path), null, true);
}

module.exports = Object.assign(
  withMissing("module", "findSourceMap register SourceMap syncBuiltinESMExports", Module),
  {
    builtinModules,
    createRequire,
    Module,
    runMain,
    globalPaths: [],
    wrapper: ["(function (exports, require, module, __filename, __dirname) { ", "\n});"],
    _cache: cache,
    _extensions: extensions,
    _findPath: findPath,
    _initPaths() {}, // NODE_PATH is read at each search.
    _pathCache: Object.create(null),
    _preloadModules: preloadModules,
    _resolveLookupPaths: (name, parent) =>
      /^\.\.?(\/|$)/.test(name) ? [dirname(referrerOf(parent))] : (parent?.paths ?? []),
    _nodeModulePaths: binding.modulePaths,
    isBuiltin: name => builtinModules.includes(name.replace(/^node:/, "")),
    wrap: text => Module.wrapper[0] + text + Module.wrapper[1],
  },
);

const isInNoFile = name => /^(weft$|lua:)/.test(name);
const steps = {
  _load: (name, parent, isMain) =>
    binding.load(referrerOf(parent), isInNoFile(name) ? name : Module._resolveFilename(name, parent, isMain), parent),
  _resolveFilename: (name, parent, isMain, options) => binding.resolve(referrerOf(parent), name, options, parent),
};
for (const name of Object.keys(steps)) {
  const set = step => {
    steps[name] = step;
    binding.obeyModuleClass(Module);
  };
  Object.defineProperty(Module, name, { get: () => steps[name], set, enumerable: true, configurable: true });
}
