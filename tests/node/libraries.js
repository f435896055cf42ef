// crypto, zlib, vm and os.
const crypto = require("crypto");
const os = require("os");
const { buffer } = require("stream/consumers");
const vm = require("vm");
const zlib = require("zlib");
const show = require("./support/show.js");

for (const name of ["md5", "sha1", "SHA-256", "sha384", "sha512", "ripemd160"]) {
  const hash = crypto.createHash(name).update("é");
  console.log(
    hash.copy().update("00", "hex").digest("base64"),
    hash.digest("hex"),
    crypto.createHmac(name, "k".repeat(100)).update("x").digest("base64url"),
  );
  show(() => hash.update("more"));
}
console.log(
  crypto.randomBytes(16).equals(crypto.randomBytes(16)),
  crypto.randomInt(3, 4),
  /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(globalThis.crypto.randomUUID()),
);

const text = "compress me ".repeat(20000),
  packed = zlib.gzipSync(text);
console.log(
  `${zlib.inflateSync(Buffer.from("789c4b4c4a0600024d0127", "hex"))}`,
  packed.length < 1000,
  zlib.unzipSync(Buffer.concat([packed, packed])).length,
  `${zlib.inflateRawSync(zlib.deflateRawSync(text))}` === text,
);
show(() => zlib.gunzipSync("not packed"));
show(() => zlib.gunzipSync(packed.subarray(0, 50)));

const context = vm.createContext({ count: 1 });
console.log(
  vm.runInContext("let kept = 5; var made = ++count; typeof require", context),
  vm.runInContext("kept", context),
  context,
);
console.log(
  vm.runInNewContext("[]") instanceof Array,
  new vm.Script("typeof process").runInThisContext(),
  vm.compileFunction("return a + b", ["a", "b"])(1, 2),
);
show(() => new vm.Script("let let"));
console.log(
  os.type(),
  os.EOL === "\n",
  os.cpus().length > 0,
  os.totalmem() > os.freemem(),
  os.constants.signals.SIGTERM,
);

buffer(zlib.createGzip().end(text).pipe(zlib.createGunzip())).then(result => {
  zlib.inflate("bad", error => console.log(result.length, error.message));
});
