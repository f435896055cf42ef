// Each of Node's modules loads, and one that weft lacks says so when it is used.
const { same, throws } = require("./support/check.js");

for (const name of require("module").builtinModules) same(Object.keys(require(`node:${name}`)).length > 0, true);
throws(Error, () => require("http2").createServer(), "http2.createServer is not available in weft");
throws(Error, () => require("cluster").fork(), "cluster.fork is not available in weft");
same(require("worker_threads").isMainThread, true);
