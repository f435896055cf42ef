// Cryptography, all of it OpenSSL's. Hashes and random values load at once, and each other part when it is first used.
const { getHashes, hash, Hash, Hmac } = require("internal/crypto/digests");
const random = require("internal/crypto/random");
const { holdsBytes } = require("internal/encodings");
const { coded, invalidType, unsupported, withMissing } = require("internal/errors");
const { customPromisify, defineLazily, named } = require("internal/objects");

function timingSafeEqual(left, right) {
  const expected = "an instance of ArrayBuffer, Buffer, TypedArray, or DataView";
  if (!holdsBytes(left)) throw invalidType("buf1", expected, left);
  if (!holdsBytes(right)) throw invalidType("buf2", expected, right);
  if (left.byteLength !== right.byteLength) {
    throw coded(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
  }
  return binding.timingSafeEqual(left, right);
}

// These are not arrow functions, since some packages call them with `new`.
function createHash(algorithm, options) {
  return new Hash(algorithm, options);
}
function createHmac(algorithm, key, options) {
  return new Hmac(algorithm, key, options);
}

const webCrypto = () => require("internal/crypto/web").crypto;

module.exports = {
  createHash,
  createHmac,
  getFips: () => 0,
  getHashes,
  getRandomValues: array => webCrypto().getRandomValues(array),
  hash,
  Hash,
  Hmac,
  secureHeapUsed: () => ({ total: 0, used: 0, utilization: NaN, min: 0 }), // There is no such heap.
  setFips(isWanted) {
    if (isWanted) throw unsupported("FIPS mode");
  },
  timingSafeEqual,
  ...random,
};
defineLazily(module.exports, {
  constants: () => require("internal/crypto/constants"),
  subtle: () => webCrypto().subtle,
  webcrypto: webCrypto,
});

// What each file of internal/crypto exports. A lazy property would not do for the functions, since `import` reads every
// export. So each is a wrapper that loads its file when it is called.
const FUNCTIONS = {
  cipher_state: "getCipherInfo getCiphers",
  derivation: "hkdf hkdfSync pbkdf2 pbkdf2Sync scrypt scryptSync",
  exchange: "diffieHellman getCurves",
  key_generation: "generateKey generateKeyPair generateKeyPairSync generateKeySync",
  key_input: "createPrivateKey createPublicKey createSecretKey",
  primes: "checkPrime checkPrimeSync generatePrime generatePrimeSync",
  rsa: "privateDecrypt privateEncrypt publicDecrypt publicEncrypt",
  signatures: "sign verify",
};
const CLASSES = {
  ciphers: "Cipheriv Decipheriv",
  exchange: "DiffieHellman DiffieHellmanGroup ECDH",
  key_object: "KeyObject",
  signatures: "Sign Verify",
  x509: "Certificate X509Certificate",
};
const WITHOUT_CREATOR = ["KeyObject", "Certificate", "X509Certificate"];

const partOf = (file, name) => require(`internal/crypto/${file}`)[name];
const defineFunction = (name, action) => (module.exports[name] = named(name, action));

for (const [file, names] of Object.entries(FUNCTIONS)) {
  for (const name of names.split(" ")) defineFunction(name, (...values) => partOf(file, name)(...values));
}
for (const [file, names] of Object.entries(CLASSES)) {
  for (const name of names.split(" ")) {
    defineLazily(module.exports, { [name]: () => partOf(file, name) });
    if (WITHOUT_CREATOR.includes(name)) continue;
    defineFunction(`create${name}`, function (...values) {
      return new (partOf(file, name))(...values);
    });
  }
}
module.exports.getDiffieHellman = module.exports.createDiffieHellmanGroup;
module.exports.generateKeyPair[customPromisify] = async (type, options) =>
  partOf("key_generation", "pairGeneration")(type, options).promise();

// Old names, which packages such as multer still use.
for (const name of ["prng", "pseudoRandomBytes", "rng"]) {
  Object.defineProperty(module.exports, name, { value: random.randomBytes, writable: true, configurable: true });
}

withMissing("crypto", "createCipher createDecipher setEngine", module.exports);
