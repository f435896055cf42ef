// A hook counts however it was put in place.
const Module = require("module");

function loadAfresh() {
  delete require.cache[require.resolve("./support/show.js")];
  console.log(typeof require("./support/show.js"));
}

const logging = (label, original) =>
  function (...values) {
    console.log(label);
    return original.apply(this, values);
  };

const loadScript = logging("an accessor of require.extensions", require.extensions[".js"]);
Object.defineProperty(require.extensions, ".js", { get: () => loadScript });
loadAfresh();

require.extensions[".mjs"] = (module, filename) => module._compile("export const hooked = 1;", filename);
console.log(require("./support/with_exports.mjs").hooked);

Module.prototype.load = logging("load", Module.prototype.load);
loadAfresh();

const { _write } = process.stdout;
process.stdout._write = (text, ...rest) => _write.call(process.stdout, Buffer.from(`> ${text}`), ...rest);
console.log("through _write");
