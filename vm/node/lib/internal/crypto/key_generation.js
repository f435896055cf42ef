// generateKey and generateKeyPair.
const { checkDigest } = require("internal/crypto/digests");
const { checkCurve, primeOfGroup } = require("internal/crypto/exchange");
const { PrivateKeyObject, PublicKeyObject, SecretKeyObject } = require("internal/crypto/key_object");
const { readOutputFormat, writeKey } = require("internal/crypto/key_output");
const { bigNumber, demand, fromBigInt, Job, MAX_SIZE, openssl, parameters } = require("internal/crypto/openssl");
const { randomBytes } = require("internal/crypto/random");
const { checkView } = require("internal/encodings");
const {
  checkInt32,
  checkInteger,
  checkOneOf,
  checkType,
  checkUint32,
  coded,
  invalidValue,
  isGiven,
} = require("internal/errors");

const generation = (type, settings) => new Job(openssl.generateKey, [type, parameters(settings)]);

function rsaSettings({ modulusLength, publicExponent }) {
  const bits = checkUint32(modulusLength, "options.modulusLength");
  const exponent = checkUint32(publicExponent ?? 0x10001, "options.publicExponent");
  return { bits, e: bigNumber(fromBigInt(BigInt(exponent))) };
}

// The option has an older name too.
function readDigestOption(options, name, oldName, complaint) {
  const { [name]: value, [oldName]: old } = options;
  if (value !== undefined) checkType(value, `options.${name}`, "string");
  if (old !== undefined) {
    process.emitWarning(`"options.${oldName}" is deprecated, use "options.${name}" instead.`, {
      type: "DeprecationWarning",
      code: "DEP0154",
    });
    if (checkType(old, `options.${oldName}`, "string") !== (value ?? old))
      throw invalidValue(`options.${oldName}`, old);
  }
  return (value ?? old) === undefined ? undefined : checkDigest(value ?? old, complaint);
}

function dhGeneration(options) {
  const { group, prime, primeLength, generator } = options;
  for (const pair of ["group prime", "group primeLength", "group generator", "prime primeLength"]) {
    const [first, second] = pair.split(" ");
    if (!isGiven(options[first]) || !isGiven(options[second])) continue;
    const message = `Option "${first}" cannot be used in combination with option "${second}"`;
    throw coded(TypeError, "ERR_INCOMPATIBLE_OPTION_PAIR", message);
  }
  if (![group, prime, primeLength].some(isGiven)) {
    throw coded(
      TypeError,
      "ERR_MISSING_OPTION",
      "At least one of the group, prime, or primeLength options is required",
    );
  }
  if (isGiven(primeLength)) checkInt32(primeLength, "options.primeLength", 0);
  const base = checkInt32(generator ?? 2, "options.generator", 0);
  if (isGiven(primeLength))
    return generation("DH", { type: "generator", pbits: primeLength, "safeprime-generator": base });
  const p = isGiven(group)
    ? primeOfGroup(checkType(group, "options.group", "string"))
    : checkView(prime, "options.prime");
  const parts = parameters({ p: bigNumber(p), g: bigNumber(fromBigInt(BigInt(base))) });
  return new Job(openssl.generateKeyLike, [demand(openssl.assembleKey("DH", false, parts))]);
}

// Each gives a job that makes a handle.
const GENERATIONS = {
  __proto__: null,
  rsa: options => generation("RSA", rsaSettings(options)),
  "rsa-pss"(options) {
    const settings = rsaSettings(options);
    const { saltLength } = options;
    if (saltLength !== undefined) checkInt32(saltLength, "options.saltLength", 0);
    const digest = readDigestOption(options, "hashAlgorithm", "hash", "Invalid digest");
    // RFC 8017 recommends these defaults, where OpenSSL has SHA-1's.
    const mask = readDigestOption(options, "mgf1HashAlgorithm", "mgf1Hash", "Invalid MGF1 digest") ?? digest;
    const saltlen = saltLength ?? digest?.size;
    return generation("RSA-PSS", { ...settings, digest: digest?.name, "mgf1-digest": mask?.name, saltlen });
  },
  dsa({ modulusLength, divisorLength }) {
    const pbits = checkUint32(modulusLength, "options.modulusLength");
    const qbits = isGiven(divisorLength) ? checkInt32(divisorLength, "options.divisorLength", 0) : undefined;
    return generation("DSA", { pbits, qbits });
  },
  ec({ namedCurve, paramEncoding }) {
    checkType(namedCurve, "options.namedCurve", "string");
    if (!["named", "explicit"].includes(paramEncoding ?? "named")) {
      throw invalidValue("options.paramEncoding", paramEncoding);
    }
    const group = checkCurve(openssl.curveForNistName(namedCurve));
    return generation("EC", { group, encoding: paramEncoding === "explicit" ? "explicit" : "named_curve" });
  },
  dh: dhGeneration,
};
const WITHOUT_OPTIONS = ["ed25519", "ed448", "x25519", "x448"];

// Gives a function that presents a key as the options ask.
function presenterFor(options, side, keyType) {
  const name = `options.${side}KeyEncoding`;
  const encoding = options?.[`${side}KeyEncoding`];
  if (!isGiven(encoding)) return key => key;
  if (typeof encoding !== "object") throw invalidValue(name, encoding);
  const format = readOutputFormat(encoding, name, side, keyType);
  return key => writeKey(key, format);
}

function pairGeneration(type, options) {
  checkType(type, "type", "string");
  const isPlain = WITHOUT_OPTIONS.includes(type);
  if (!isPlain && !GENERATIONS[type]) throw invalidValue("type", type, "must be a supported key type");
  if (options !== undefined || !isPlain) checkType(options, "options", "object");
  const [presentPublic, presentPrivate] = ["public", "private"].map(side => presenterFor(options, side, type));
  return (isPlain ? generation(type, {}) : GENERATIONS[type](options)).map(handle => ({
    publicKey: presentPublic(new PublicKeyObject(handle)),
    privateKey: presentPrivate(new PrivateKeyObject(handle)),
  }));
}

function generateKeyPair(type, options, callback) {
  if (typeof options === "function") [options, callback] = [undefined, options];
  checkType(callback, "callback", "function");
  pairGeneration(type, options).runLater((error, pair) =>
    error ? callback(error) : callback(null, pair.publicKey, pair.privateKey),
  );
}

const generateKeyPairSync = (type, options) => pairGeneration(type, options).runNow();

function sizeOfSecret(type, options) {
  checkType(type, "type", "string");
  const { length } = checkType(options, "options", "object");
  if (type === "hmac") return checkInteger(length, "options.length", 8, MAX_SIZE) >> 3;
  if (type === "aes") return checkOneOf(length, "options.length", [128, 192, 256]) >> 3;
  throw invalidValue("type", type, "must be a supported key type");
}

function generateKey(type, options, callback) {
  if (typeof options === "function") [options, callback] = [undefined, options];
  const size = sizeOfSecret(type, options);
  checkType(callback, "callback", "function");
  randomBytes(size, (error, bytes) => (error ? callback(error) : callback(null, new SecretKeyObject(bytes))));
}

const generateKeySync = (type, options) => new SecretKeyObject(randomBytes(sizeOfSecret(type, options)));

module.exports = { generateKey, generateKeyPair, generateKeyPairSync, generateKeySync, pairGeneration };
