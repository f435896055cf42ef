// Hashes, keyed hashes and random values.
const { getHashes, hash, Hash, Hmac } = require("internal/crypto/digests");
const random = require("internal/crypto/random");
const { holdsBytes } = require("internal/encodings");
const { coded, invalidType, withMissing } = require("internal/errors");
const { defineLazily } = require("internal/objects");

function timingSafeEqual(left, right) {
  const expected = "an instance of ArrayBuffer, Buffer, TypedArray, or DataView";
  if (!holdsBytes(left)) throw invalidType("buf1", expected, left);
  if (!holdsBytes(right)) throw invalidType("buf2", expected, right);
  if (left.byteLength !== right.byteLength) {
    throw coded(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
  }
  return binding.timingSafeEqual(left, right);
}

// These are no arrows, since some packages call them with `new`.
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
  timingSafeEqual,
  ...random,
};
defineLazily(module.exports, { subtle: () => webCrypto().subtle, webcrypto: webCrypto });

// Old names, which packages such as multer still use.
for (const name of ["prng", "pseudoRandomBytes", "rng"]) {
  Object.defineProperty(module.exports, name, { value: random.randomBytes, writable: true, configurable: true });
}

withMissing(
  "crypto",
  `Certificate checkPrime checkPrimeSync Cipheriv createCipheriv createDecipheriv createDiffieHellman
  createDiffieHellmanGroup createECDH createPrivateKey createPublicKey createSecretKey createSign createVerify
  Decipheriv DiffieHellman diffieHellman DiffieHellmanGroup ECDH generateKey generateKeyPair generateKeyPairSync
  generateKeySync generatePrime generatePrimeSync getCipherInfo getCiphers getCurves getDiffieHellman hkdf hkdfSync
  KeyObject pbkdf2 pbkdf2Sync privateDecrypt privateEncrypt publicDecrypt publicEncrypt scrypt scryptSync
  secureHeapUsed setEngine setFips Sign sign Verify verify X509Certificate`,
  module.exports,
);
