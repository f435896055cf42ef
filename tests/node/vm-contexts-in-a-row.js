// modes: on
// There is no limit to how many contexts a program makes, and those that it has dropped take no memory.
const assert = require("assert");
const vm = require("vm");
const weft = require("weft");

const script = new vm.Script("Object.getPrototypeOf(Object.keys({})) === Array.prototype");
const heapAfter = (count) => {
  for (let i = 0; i < count; i++) assert(script.runInNewContext());
  weft.collect();
  return process.memoryUsage().heapUsed;
};
const early = heapAfter(100);
assert(heapAfter(70000) < early + 1e6);
