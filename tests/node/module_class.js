// Loading a module by hand, as tools for mocking and transpiling do.
const Module = require("module");
const { basename } = require("path");
const show = require("./support/show.js");

const path = require.resolve("./support/patched.js");
function load(prepare) {
  const loaded = new Module(path, module);
  prepare?.(loaded);
  loaded.load(path);
  return loaded.exports();
}

show(load);
show(() => load(loaded => (loaded.require = (name => ({ name })).bind(null))));

const made = new Module("made");
made.paths = [`${__dirname}/support`];
made._compile("module.exports = require('show').length", "/nowhere/made.js");
console.log(made.exports, Module._findPath("show", made.paths) === require.resolve("./support/show.js"));
console.log(Module._findPath("absent", made.paths), Module._resolveLookupPaths("fs", module));
try {
  require("absent");
} catch (error) {
  console.log(error.requireStack.map(name => basename(name)));
}
show(() => require(""));
show(() => require(1));

const { __esModule, default: value } = require("./support/with_default.mjs");
console.log(__esModule, value, require("./support/with_exports.mjs"));

const { _compile } = Module.prototype;
Module.prototype._compile = function (text, name) {
  return _compile.call(this, text.replace("1", "2"), name);
};
show(require(path));
Module.prototype._compile = _compile;

Module.wrapper[1] = `;module.exports = () => secret * 10${Module.wrapper[1]}`;
show(load);
