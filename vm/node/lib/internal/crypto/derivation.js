// Keys from passwords and from other keys: PBKDF2, scrypt and HKDF.
const { allocate } = require("internal/buffer/class");
const { checkDigest, Hmac } = require("internal/crypto/digests");
const { readSecret } = require("internal/crypto/key_input");
const { hasFailed, Job, openssl, parameters, readBytes, toError } = require("internal/crypto/openssl");
const { checkInt32, checkInteger, checkType, checkUint32, coded, outOfRange } = require("internal/errors");

const MAX_INFO_SIZE = 1024;
const MAX_HKDF_BLOCKS = 255;

function derivation(name, settings, size) {
  const output = allocate(size);
  return new Job(openssl.deriveBytes, [name, parameters(settings), output], () => output);
}

function pbkdf2Job(password, salt, iterations, size, digest) {
  checkType(digest, "digest", "string");
  const settings = { pass: readBytes(password, "password"), salt: readBytes(salt, "salt") };
  checkInt32(iterations, "iterations", 1);
  checkInt32(size, "keylen", 0);
  return derivation("PBKDF2", { ...settings, iter: iterations, digest: checkDigest(digest).name, pkcs5: 1 }, size);
}

// Each cost has two names, and 0 means the default.
function readCost(options, short, long, fallback) {
  if (options[short] !== undefined && options[long] !== undefined) {
    throw coded(Error, "ERR_CRYPTO_SCRYPT_INVALID_PARAMETER", "Invalid scrypt parameter");
  }
  const name = options[short] === undefined ? long : short;
  return (options[name] !== undefined && checkUint32(options[name], name)) || fallback;
}

function scryptJob(password, salt, size, options) {
  const settings = { pass: readBytes(password, "password"), salt: readBytes(salt, "salt") };
  checkInt32(size, "keylen", 0);
  options ??= {};
  const n = readCost(options, "N", "cost", 16384);
  const r = readCost(options, "r", "blockSize", 8);
  const p = readCost(options, "p", "parallelization", 1);
  const mostBytes = (options.maxmem !== undefined && checkInteger(options.maxmem, "maxmem")) || 32 << 20;
  const verdict = openssl.areScryptCostsValid(n, r, p, mostBytes);
  if (hasFailed(verdict)) {
    throw coded(RangeError, "ERR_CRYPTO_INVALID_SCRYPT_PARAMS", `Invalid scrypt params: ${toError(verdict).message}`);
  }
  return derivation("SCRYPT", { ...settings, n, r, p, maxmem_bytes: mostBytes }, size);
}

function hkdfJob(digest, material, salt, info, size) {
  checkType(digest, "digest", "string");
  const key = readSecret(material, undefined, "ikm");
  const settings = { salt: readBytes(salt, "salt"), info: readBytes(info, "info") };
  checkInteger(size, "length", 0, require("buffer").kMaxLength);
  if (settings.info.length > MAX_INFO_SIZE) {
    throw outOfRange("info", `must not contain more than ${MAX_INFO_SIZE} bytes`, settings.info.length);
  }
  const algorithm = checkDigest(digest);
  if (size > MAX_HKDF_BLOCKS * algorithm.size)
    throw coded(RangeError, "ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length");
  // OpenSSL refuses an empty key, so the first step, which is only an HMAC, is taken here.
  const extracted = new Hmac(digest, settings.salt).update(key).digest();
  const expansion = { mode: "EXPAND_ONLY", digest: algorithm.name, key: extracted, info: settings.info };
  return derivation("HKDF", expansion, size).map(output => output.buffer);
}

const runLater = (job, callback) => job.runLater(checkType(callback, "callback", "function"));

function pbkdf2(password, salt, iterations, size, digest, callback) {
  if (typeof digest === "function") [digest, callback] = [undefined, digest];
  runLater(pbkdf2Job(password, salt, iterations, size, digest), callback);
}

function scrypt(password, salt, size, options, callback) {
  if (callback === undefined) [options, callback] = [undefined, options];
  runLater(scryptJob(password, salt, size, options), callback);
}

module.exports = {
  hkdf: (digest, material, salt, info, size, callback) =>
    runLater(hkdfJob(digest, material, salt, info, size), callback),
  hkdfJob,
  hkdfSync: (digest, material, salt, info, size) => hkdfJob(digest, material, salt, info, size).runNow(),
  pbkdf2,
  pbkdf2Job,
  pbkdf2Sync: (password, salt, iterations, size, digest) =>
    pbkdf2Job(password, salt, iterations, size, digest).runNow(),
  scrypt,
  scryptSync: (password, salt, size, options) => scryptJob(password, salt, size, options).runNow(),
};
