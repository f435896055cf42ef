// Hashes, HMACs and random values.
const crypto = require("crypto");
const { promisify } = require("util");
const { reportAll } = require("./support/scratch.js");

const { createHash, createHmac } = crypto;
const NAMES = "md5 ripemd160 sha1 SHA224 sha-256 RSA-SHA384 sha512 sha512-256 sha3-256 shake128 blake2s256 sm3";

reportAll({
  algorithms: () => NAMES.split(" ").map(name => crypto.hash(name, "é€", "base64url").slice(0, 8)),
  listed: () => crypto.getHashes().every(name => createHash(name).digest().length > 0),
  encodings: () => createHash("md5").update("é", "latin1").update("6162", "hex").update("€", "ucs2").digest("hex"),
  "chosen length": () => createHash("shake256").update("a").copy({ outputLength: 3 }).digest("hex"),
  "fixed length": () =>
    Promise.resolve("sha1")
      .then(name => createHash(name, { outputLength: 3 }))
      .catch(e => e.code),
  "odd hex": () => createHash("md5").update("abc", "hex"),
  finished() {
    const hash = createHash("sha1");
    hash.digest();
    return hash.update("more");
  },
  "as a stream": async () => (await createHash("md5", { encoding: "hex" }).end("abc").toArray()).join(),
  keys: () =>
    ["", "k".repeat(200), new Uint16Array([1, 2]), new ArrayBuffer(2)].map(key => createHmac("md5", key).digest("hex")),
  "second digest of an HMAC"() {
    const hmac = createHmac("sha1", "key");
    return [hmac.digest("base64"), hmac.digest("base64")];
  },
  "equal in constant time": () =>
    ["ab", "ac"].map(text => crypto.timingSafeEqual(Buffer.from("ab"), Buffer.from(text))),
  async "fills a range later"() {
    const wide = await promisify(crypto.randomFill)(new BigUint64Array(4), 1, 2);
    return Array.from(wide, Boolean);
  },
  "fills no more than there is": () => crypto.randomFillSync(new Uint32Array(2), 1, 2),
  "never repeats": () =>
    [crypto.randomUUID, () => crypto.randomBytes(9).toString("hex"), () => crypto.randomInt(2 ** 48 - 1)].map(
      draw => new Set(Array.from({ length: 1000 }, () => draw())).size,
    ),
  "covers a range": () => [...new Set(Array.from({ length: 300 }, () => crypto.randomInt(-2, 2)))].sort(),
  subtle: async () => Buffer.from(await crypto.subtle.digest({ name: "sha-1" }, new Uint8Array(1))).toString("hex"),
  "floats are not random values": () => globalThis.crypto.getRandomValues(new Float32Array(1)),
});
