// The algorithms of `crypto.subtle` whose keys are secrets: AES, HMAC, HKDF and PBKDF2. See common.js.
const { concat } = require("internal/buffer/class");
const { CipherState } = require("internal/crypto/cipher_state");
const { hkdfJob, pbkdf2Job } = require("internal/crypto/derivation");
const { Hmac } = require("internal/crypto/digests");
const { materialOf, SecretKeyObject } = require("internal/crypto/key_object");
const { fromBigInt, padStart, toBigInt } = require("internal/crypto/openssl");
const { randomBytes } = require("internal/crypto/random");
const convert = require("internal/crypto/subtle/arguments");
const common = require("internal/crypto/subtle/common");
const { toBytes } = require("internal/encodings");

const { bytes, dataError, octet, operationError, optional, syntaxError, unsignedLong, unsignedShort } = convert;
const { checkJwk, checkJwkAlgorithm, hash, hashNumber, perform, unsupportedFormat } = common;

const AES_SIZES = [128, 192, 256];
const BLOCK_SIZE = 16;
const GCM_TAG_SIZES = [32, 64, 96, 104, 112, 120, 128];
const WRAP_IV = new Uint8Array(8).fill(0xa6); // RFC 3394's.

function readSecret(name, use, format, data, extractable, usages) {
  if (format === "raw") return data;
  if (format !== "jwk") throw unsupportedFormat("import", name, format);
  checkJwk(data, "oct", use, extractable, usages);
  if (data.k === undefined) throw dataError("Invalid keyData");
  return toBytes(data.k, "base64");
}

function writeSecret(format, { keyObject, algorithm }, alg) {
  if (format === "raw") return keyObject.export();
  if (format !== "jwk") throw unsupportedFormat("export", algorithm.name, format);
  return { ...keyObject.export({ format }), alg };
}

// One whole message. `prepare` may set up the state.
function runCipher(mode, encrypts, { keyObject, algorithm }, iv, data, { tagSize, prepare } = {}) {
  const name = mode === "wrap" ? `aes${algorithm.length}-wrap` : `aes-${algorithm.length}-${mode}`;
  try {
    const state = new CipherState(name, encrypts, materialOf(keyObject), iv, tagSize);
    prepare?.(state);
    return concat([state.update(data), state.finish(), ...(tagSize && encrypts ? [state.getTag()] : [])]);
  } catch (cause) {
    throw operationError("The operation failed for an operation-specific reason", cause);
  }
}

function checkBlock(block, name) {
  if (block.length !== BLOCK_SIZE) throw operationError(`algorithm.${name} must contain exactly ${BLOCK_SIZE} bytes`);
  return block;
}

// Only the last `length` bits count, and they wrap round, where OpenSSL would carry into the rest.
function runCounter(encrypts, { counter, length }, key, data) {
  const start = toBigInt(checkBlock(counter, "counter"));
  if (length === 0 || length > 128) throw operationError("AES-CTR algorithm.length must be between 1 and 128");
  const period = 1n << BigInt(length);
  if (BigInt(Math.ceil(data.length / BLOCK_SIZE)) > period) throw operationError("The counter would repeat");
  const untilWrap = Number(period - (start % period)) * BLOCK_SIZE;
  const first = runCipher("ctr", encrypts, key, counter, data.subarray(0, untilWrap));
  if (data.length <= untilWrap) return first;
  const wrapped = padStart(fromBigInt(start - (start % period)), BLOCK_SIZE);
  return concat([first, runCipher("ctr", encrypts, key, wrapped, data.subarray(untilWrap))]);
}

function runGalois(encrypts, { iv, additionalData, tagLength = 128 }, key, data) {
  if (!GCM_TAG_SIZES.includes(tagLength)) throw operationError(`${tagLength} is not a valid AES-GCM tag length`);
  const tagSize = tagLength / 8;
  const end = encrypts ? data.length : data.length - tagSize;
  if (end < 0) throw operationError("The provided data is too small.");
  const prepare = state => {
    if (!encrypts) state.setTag(data.subarray(end));
    if (additionalData) state.addAssociatedData(additionalData);
  };
  return runCipher("gcm", encrypts, key, iv, data.subarray(0, end), { tagSize, prepare });
}

function aes(mode, members, run) {
  const name = `AES-${mode}`;
  const create = secret => ({ keyObject: new SecretKeyObject(secret), algorithm: { name, length: 8 * secret.length } });
  const [forward, backward] = mode === "KW" ? ["wrapKey", "unwrapKey"] : ["encrypt", "decrypt"];
  const sized = { length: unsignedShort };
  function keyLength({ length }) {
    if (!AES_SIZES.includes(length)) throw operationError("AES key length must be 128, 192, or 256 bits");
    return length;
  }
  return {
    label: "an AES",
    usages: { secret: [forward, backward, "wrapKey", "unwrapKey"] },
    members: { generateKey: sized, keyLength: sized, importKey: {}, [forward]: members, [backward]: members },
    keyLength,
    generateKey: algorithm => create(randomBytes(keyLength(algorithm) / 8)),
    importKey(algorithm, format, data, extractable, usages) {
      const secret = readSecret(name, "enc", format, data, extractable, usages);
      if (!AES_SIZES.includes(8 * secret.length)) throw dataError("Invalid key length");
      if (format === "jwk") checkJwkAlgorithm(data, `A${8 * secret.length}${mode}`);
      return create(secret);
    },
    exportKey: (format, key) => writeSecret(format, key, `A${key.algorithm.length}${mode}`),
    [forward]: (algorithm, key, data) => run(true, algorithm, key, data),
    [backward]: (algorithm, key, data) => run(false, algorithm, key, data),
  };
}

exports["AES-CTR"] = aes("CTR", { counter: bytes, length: octet }, runCounter);
exports["AES-CBC"] = aes("CBC", { iv: bytes }, (encrypts, { iv }, key, data) =>
  runCipher("cbc", encrypts, key, checkBlock(iv, "iv"), data),
);
exports["AES-GCM"] = aes("GCM", { iv: bytes, additionalData: optional(bytes), tagLength: optional(octet) }, runGalois);
exports["AES-KW"] = aes("KW", {}, (encrypts, algorithm, key, data) => {
  if (data.length === 0) throw operationError("The provided data is too small.");
  return runCipher("wrap", encrypts, key, WRAP_IV, data);
});

const HMAC_MEMBERS = { hash, length: optional(unsignedLong) };

const createHmacKey = (algorithm, secret, length) => ({
  keyObject: new SecretKeyObject(secret),
  algorithm: { name: "HMAC", hash: algorithm.hash, length },
});

exports.HMAC = {
  label: "an HMAC",
  usages: { secret: ["sign", "verify"] },
  members: { generateKey: HMAC_MEMBERS, importKey: HMAC_MEMBERS, keyLength: HMAC_MEMBERS, sign: {}, verify: {} },
  // By default, a block of the digest's.
  keyLength(algorithm) {
    if (algorithm.length === 0) throw operationError("Zero-length key is not supported");
    return algorithm.length ?? (hashNumber(algorithm) > 256 ? 1024 : 512);
  },
  generateKey(algorithm) {
    const length = this.keyLength(algorithm);
    const secret = randomBytes(Math.ceil(length / 8));
    secret[secret.length - 1] &= 0xff << (8 * secret.length - length);
    return createHmacKey(algorithm, secret, length);
  },
  importKey(algorithm, format, data, extractable, usages) {
    const secret = readSecret("HMAC", "sig", format, data, extractable, usages);
    if (format === "jwk") checkJwkAlgorithm(data, `HS${hashNumber(algorithm)}`);
    const { length = 8 * secret.length } = algorithm;
    if (length === 0 || secret.length === 0) throw dataError("Zero-length key is not supported");
    if (Math.ceil(length / 8) !== secret.length) throw dataError("Invalid key length");
    return createHmacKey(algorithm, secret, length);
  },
  exportKey: (format, key) => writeSecret(format, key, `HS${hashNumber(key.algorithm)}`),
  sign: (algorithm, key, data) => new Hmac(key.algorithm.hash.name, key.keyObject).update(data).digest(),
  verify(algorithm, key, signature, data) {
    return binding.timingSafeEqual(this.sign(algorithm, key, data), signature);
  },
};

function derivation(name, members, createJob) {
  return {
    label: `a ${name}`,
    usages: { secret: ["deriveKey", "deriveBits"] },
    members: { importKey: {}, keyLength: {}, deriveBits: { hash, salt: bytes, ...members } },
    keyLength: () => null,
    importKey(algorithm, format, data, extractable) {
      if (format !== "raw") throw unsupportedFormat("import", name, format);
      if (extractable) throw syntaxError(`${name} keys are not extractable`);
      return { keyObject: new SecretKeyObject(data), algorithm: { name } };
    },
    deriveBits(algorithm, { keyObject }, length) {
      if (length === null) throw operationError("length cannot be null");
      if (length % 8 !== 0) throw operationError("length must be a multiple of 8");
      if (algorithm.iterations === 0) throw operationError("iterations cannot be zero");
      return perform(() => createJob(algorithm, materialOf(keyObject), length / 8));
    },
  };
}

exports.HKDF = derivation("HKDF", { info: bytes }, (algorithm, secret, size) =>
  hkdfJob(algorithm.hash.name, secret, algorithm.salt, algorithm.info, size),
);
exports.PBKDF2 = derivation("PBKDF2", { iterations: unsignedLong }, (algorithm, secret, size) =>
  pbkdf2Job(secret, algorithm.salt, algorithm.iterations, size, algorithm.hash.name),
);
