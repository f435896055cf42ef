// The rare paths of `require`, which is written in C++.

// For `module.constructor`.
Object.defineProperty(exports, "constructor", { get: () => require("module") });

exports.checkSpecifier = (specifier, name) => {
  const { checkType, invalidValue } = require("internal/errors");
  checkType(specifier, name, "string");
  throw invalidValue(name, specifier, "must be a non-empty string");
};

// The longest extension that has a hook wins.
function hookFor(filename) {
  const { _extensions: extensions } = require("module");
  const parts = require("path").basename(filename).slice(1).split(".");
  const endings = parts.slice(1).map((_, index) => `.${parts.slice(index + 1).join(".")}`);
  return extensions[endings.find(ending => extensions[ending]) ?? ".js"];
}

// `Module.prototype.load`. The loader does without it, unless a script has replaced it.
exports.load = function (filename) {
  Object.assign(this, { filename, paths: binding.modulePaths(require("path").dirname(filename)) });
  hookFor(filename)(this, filename);
  this.loaded = true;
};

exports.callLoad = (module, filename) => module.load(filename);
