// The text format, by way of wabt.
const { execFileSync } = require("child_process");

const OPTIONS = ["--enable-exceptions", "--enable-tail-call", "--debug-names"];

exports.assemble = (text, options = []) =>
  execFileSync("wat2wasm", ["-", "--output=-", ...OPTIONS, ...options], { input: text });
exports.instantiate = (text, imports) =>
  new WebAssembly.Instance(new WebAssembly.Module(exports.assemble(text)), imports).exports;
