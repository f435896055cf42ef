// What tools replace or read in order to see inside a program.
const assert = require("assert");
const diagnostics = require("diagnostics_channel");
const Module = require("module");
const show = require("./support/show.js");

const { _load, _resolveFilename } = Module;
Module._resolveFilename = (name, ...rest) => _resolveFilename(name === "alias" ? "./support/show.js" : name, ...rest);
console.log(require("alias") === show, require.resolve("alias") === require.resolve("./support/show.js"));
Module._load = (name, parent, ...rest) => (name === "mock" ? parent === module : _load(name, parent, ...rest));
console.log(require("mock"), require("assert") === assert, process.mainModule === module);

try {
  assert.ok(")".length > 1 + (1 & 1));
} catch (error) {
  console.log(error.message);
}

class Named extends Error {
  name = "Named";
}
console.log(new Named("why").stack.split("\n")[0]);
console.log((() => new Error().stack).call().split("\n")[2].includes("hooks.js"));
Error.prepareStackTrace = (error, sites) => `${error.name} on line ${sites[0].getLineNumber()}`;
try {
  null.field;
} catch (error) {
  console.log(error.stack);
}
delete Error.prepareStackTrace;

/(\d+)-(x)?(\d+)/.test("from 12-34 on");
console.log([RegExp.$1, RegExp.$2, RegExp.lastParen, RegExp["$&"], RegExp["$`"], RegExp["$'"], RegExp.$9]);
console.log("a1b2".replace(/[a-z](\d)/g, "-"), RegExp.$1);

const listen = (message, name) => console.log(name, message);
diagnostics.subscribe("news", listen);
diagnostics.channel("news").publish(1);
console.log(diagnostics.unsubscribe("news", listen), diagnostics.hasSubscribers("news"));
const tracing = diagnostics.tracingChannel("work");
tracing.subscribe({ start: listen, end: listen, asyncEnd: listen });
console.log(tracing.traceSync(Math.max, {}, null, 1, 2));
tracing.tracePromise(async () => 3).then(console.log);
