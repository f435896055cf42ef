// What WebAssembly needs of the host: modules that come in a Response, and .wasm files as ECMAScript modules.
const { coded } = require("internal/errors");

exports.fromResponse = async (source, step, imports) => {
  const response = await source;
  if (!(response instanceof Response)) {
    throw coded(TypeError, "ERR_INVALID_ARG_TYPE", 'The "source" argument must be a Response, or a Promise of one');
  }
  const type = response.headers.get("Content-Type");
  const flaw = type !== "application/wasm" ? `has unsupported MIME type '${type}'`
    : !response.ok ? `has status code ${response.status}`
    : response.bodyUsed && "body has already been used";
  if (flaw) throw coded(TypeError, "ERR_WEBASSEMBLY_RESPONSE", `WebAssembly response ${flaw}`);
  return step(await response.arrayBuffer(), imports);
};

// The text of a module that imports what the file does, and exports what it does. The specifier gives it `compiled`.
exports.wrapperFor = (compiled, specifier) => {
  const quote = JSON.stringify;
  const sources = [...new Set(WebAssembly.Module.imports(compiled).map(entry => entry.module))];
  const imports = sources.map((source, index) => `[${quote(source)}]: from${index}`);
  return [
    `import { instantiate } from ${quote(specifier)};`,
    ...sources.map((source, index) => `import * as from${index} from ${quote(source)};`),
    `const values = instantiate({ __proto__: null, ${imports} });`,
    ...WebAssembly.Module.exports(compiled).map(({ name }, index) =>
      `const value${index} = values[${quote(name)}]; export { value${index} as ${quote(name)} };`),
  ].join(" ");
};

exports.instantiatorOf = compiled => ({ instantiate: imports => new WebAssembly.Instance(compiled, imports).exports });
