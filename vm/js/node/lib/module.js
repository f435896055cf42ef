// The face of the loader, which is written in C++. It obeys `_cache`, `_extensions` and `_compile`,
// and goes through `_load` and `_resolveFilename` once a script has replaced either.
const { invalidValue, withMissing } = require("internal/errors");
const { dirname } = require("path");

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

module.exports = Object.assign(
  withMissing("module", "findSourceMap register SourceMap syncBuiltinESMExports", Module),
  {
    builtinModules,
    createRequire,
    Module,
    _cache: cache,
    _extensions: extensions,
    _nodeModulePaths: binding.modulePaths,
    isBuiltin: name => builtinModules.includes(name.replace(/^node:/, "")),
    wrap: text => `(function (exports, require, module, __filename, __dirname) { ${text}\n});`,
  },
);

const steps = {
  _load: (name, parent, isMain) => binding.load(referrerOf(parent), Module._resolveFilename(name, parent, isMain)),
  _resolveFilename: (name, parent, isMain, options) => binding.resolve(referrerOf(parent), name, options),
};
for (const name of Object.keys(steps)) {
  const set = step => {
    steps[name] = step;
    binding.obeyModuleClass(Module);
  };
  Object.defineProperty(Module, name, { get: () => steps[name], set, enumerable: true, configurable: true });
}
