// The face of the loader, which is written in C++. It obeys `_cache`, `_extensions` and `_compile`.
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

const requireFor = parent => binding.createRequire(parent?.filename ?? parent?.id ?? "");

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
    _load: (name, parent) => requireFor(parent)(name),
    _nodeModulePaths: binding.modulePaths,
    _resolveFilename: (name, parent, isMain, options) => requireFor(parent).resolve(name, options),
    isBuiltin: name => builtinModules.includes(name.replace(/^node:/, "")),
    wrap: text => `(function (exports, require, module, __filename, __dirname) { ${text}\n});`,
  },
);
