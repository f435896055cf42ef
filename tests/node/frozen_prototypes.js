// A program may freeze the built-in prototypes against pollution before any module has been loaded.
for (const Class of [Object, Array, Function, Error, TypeError, Promise, Object.getPrototypeOf(Uint8Array)]) {
  Object.freeze(Class.prototype);
}

console.log(Buffer.from("warp").toString("hex"), Buffer.from("weft").toLocaleString());
console.log(require("zlib").gunzipSync(require("zlib").gzipSync("packed")).toString());
console.log(require("child_process").execSync("echo child", { encoding: "utf8" }));
try {
  require("assert").deepStrictEqual({ a: 1 }, { a: 2 });
} catch (error) {
  console.log(error.code);
}
require("fs").readFile("missing", error => console.log(error.code));
console.log(typeof require("async_hooks").AsyncLocalStorage.bind);
