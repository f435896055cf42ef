// Agreeing on a secret: DiffieHellman, DiffieHellmanGroup, ECDH, and diffieHellman for key objects.
const constants = require("internal/crypto/constants");
const { checkKeyType } = require("internal/crypto/key_input");
const { isKeyObject, materialOf } = require("internal/crypto/key_object");
const tools = require("internal/crypto/openssl");
const { holdsBytes } = require("internal/encodings");
const { checkInt32, checkType, coded, invalidType, invalidValue } = require("internal/errors");
const { defineLazily, defineMembers } = require("internal/objects");

const { bigNumber, demand, fromBigInt, hasFailed, invalidState, Job, openssl, operationFailed } = tools;
const { parameters, present, readBytes, toBigInt } = tools;

const state = Symbol("state");
const NUMBER_TYPES = "one of type number or string or an instance of ArrayBuffer, Buffer, TypedArray, or DataView";
const SMALLEST_PRIME_BITS = 512;

// A copy, without leading zeros.
const readNumber = (value, name, encoding) => fromBigInt(toBigInt(readBytes(value, name, encoding)));
const presentCopy = (bytes, encoding) => present(bytes.slice(0), encoding);

function primeOfGroup(name) {
  const prime = openssl.primeOfGroup(name.toLowerCase());
  if (prime.byteLength === 0) throw coded(Error, "ERR_CRYPTO_UNKNOWN_DH_GROUP", "Unknown DH group");
  return prime;
}

const refusal = reason => coded(Error, `ERR_OSSL_DH_${reason.toUpperCase().replaceAll(" ", "_")}`, reason, { reason });

function readGenerator(generator, encoding) {
  if (typeof generator === "number") return BigInt(checkInt32(generator, "generator"));
  if (typeof generator !== "string" && !holdsBytes(generator)) throw invalidType("generator", NUMBER_TYPES, generator);
  return toBigInt(readBytes(generator, "generator", encoding));
}

function DiffieHellman(sizeOrKey, keyEncoding, generator, generatorEncoding) {
  if (!(this instanceof DiffieHellman)) return new DiffieHellman(sizeOrKey, keyEncoding, generator, generatorEncoding);
  const isSize = typeof sizeOrKey === "number";
  if (isSize) checkInt32(sizeOrKey, "sizeOrKey");
  else if (typeof sizeOrKey !== "string" && !holdsBytes(sizeOrKey))
    throw invalidType("sizeOrKey", NUMBER_TYPES, sizeOrKey);
  if (keyEncoding && keyEncoding !== "buffer" && !Buffer.isEncoding(keyEncoding)) {
    [keyEncoding, generator, generatorEncoding] = [undefined, keyEncoding, generator];
  }
  const base = readGenerator(generator || 2, generatorEncoding);
  if (isSize && sizeOrKey < SMALLEST_PRIME_BITS) throw refusal("modulus too small");
  if (base < 2n) throw refusal("bad generator");
  const prime = isSize
    ? demand(openssl.generateGroup(sizeOrKey, checkInt32(Number(base), "generator")))
    : readNumber(sizeOrKey, "sizeOrKey", keyEncoding);
  const group = [prime, fromBigInt(base)];
  Object.defineProperty(this, state, { value: { group } });
  // The test takes far longer than an exchange.
  defineLazily(this, { verifyError: () => demand(openssl.faultsOfGroup(...group)) });
}

function DiffieHellmanGroup(name) {
  if (!(this instanceof DiffieHellmanGroup)) return new DiffieHellmanGroup(name);
  const group = [primeOfGroup(checkType(name, "name", "string")), fromBigInt(2n)];
  Object.defineProperty(this, state, { value: { group } });
  Object.defineProperty(this, "verifyError", { value: 0, enumerable: true });
}

function keyOf(exchange, side) {
  const key = exchange[state][side];
  if (!key) throw invalidState(`No ${side} key - did you forget to generate one?`);
  return key;
}

const exchangeMethods = {
  generateKeys(encoding) {
    const own = this[state];
    own.private ??= demand(openssl.generateExponent(...own.group), "Key generation failed");
    own.public = demand(openssl.publicValueOf(...own.group, own.private), "Key generation failed");
    return presentCopy(own.public, encoding);
  },
  computeSecret(key, inputEncoding, outputEncoding) {
    const peer = readBytes(key, "key", inputEncoding);
    const { group, private: secret } = this[state];
    if (!secret) throw invalidState("Cannot compute shared secret without a private key");
    const number = toBigInt(peer);
    if (number <= 1n || number >= toBigInt(group[0]) - 1n) {
      throw coded(RangeError, "ERR_CRYPTO_INVALID_KEYLEN", `Supplied key is too ${number <= 1n ? "small" : "large"}`);
    }
    return present(demand(openssl.sharedValueOf(...group, secret, peer)), outputEncoding);
  },
  getPrime(encoding) {
    return presentCopy(this[state].group[0], encoding);
  },
  getGenerator(encoding) {
    return presentCopy(this[state].group[1], encoding);
  },
  getPublicKey(encoding) {
    return presentCopy(keyOf(this, "public"), encoding);
  },
  getPrivateKey(encoding) {
    return presentCopy(keyOf(this, "private"), encoding);
  },
};

defineMembers(DiffieHellmanGroup.prototype, exchangeMethods);
defineMembers(DiffieHellman.prototype, exchangeMethods, {
  setPublicKey(key, encoding) {
    this[state].public = readNumber(key, "key", encoding);
    return this;
  },
  setPrivateKey(key, encoding) {
    this[state].private = readNumber(key, "key", encoding);
    return this;
  },
});

const getCurves = () => openssl.listCurves().sort();

function checkCurve(name) {
  if (!openssl.listCurves().includes(name)) throw coded(TypeError, "ERR_CRYPTO_INVALID_CURVE", "Invalid EC curve name");
  return name;
}

function convertPoint(curve, point, format) {
  const form = constants[`POINT_CONVERSION_${`${format || "uncompressed"}`.toUpperCase()}`];
  if (!form) throw coded(TypeError, "ERR_CRYPTO_ECDH_INVALID_FORMAT", `Invalid ECDH format: ${format}`);
  const converted = openssl.convertPoint(curve, point, form);
  if (hasFailed(converted)) throw operationFailed("Failed to convert Buffer to EC_POINT");
  return converted;
}

function ECDH(curve) {
  if (!(this instanceof ECDH)) return new ECDH(curve);
  Object.defineProperty(this, state, { value: { group: checkCurve(checkType(curve, "curve", "string")) } });
}

ECDH.convertKey = function convertKey(key, curve, inputEncoding, outputEncoding, format) {
  checkType(curve, "curve", "string");
  const point = readBytes(key, "key", inputEncoding);
  return point.length === 0 ? "" : present(convertPoint(checkCurve(curve), point, format), outputEncoding);
};

defineMembers(ECDH.prototype, {
  generateKeys(encoding, format) {
    const handle = demand(openssl.generateKey("EC", parameters({ group: this[state].group })));
    return this.setPrivateKey(demand(openssl.numberInKey(handle, "priv"))).getPublicKey(encoding, format);
  },
  computeSecret(key, inputEncoding, outputEncoding) {
    const pub = readBytes(key, "key", inputEncoding);
    const { group, private: secret, public: point } = this[state];
    const own = secret && openssl.assembleKey("EC", true, parameters({ group, pub: point, priv: bigNumber(secret) }));
    if (!own || hasFailed(own) || !openssl.isKeySound(own, true)) {
      throw coded(RangeError, "ERR_CRYPTO_INVALID_KEYPAIR", "Invalid key pair");
    }
    const peer = openssl.assembleKey("EC", false, parameters({ group, pub }));
    const shared = hasFailed(peer) ? peer : openssl.agreeOnSecret(own, peer, []);
    if (!hasFailed(shared)) return present(shared, outputEncoding);
    throw coded(Error, "ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY", "Public key is not valid for specified curve");
  },
  getPublicKey(encoding, format) {
    const { group, public: point } = this[state];
    if (!point) throw operationFailed("Failed to get ECDH public key");
    return present(convertPoint(group, point, format), encoding);
  },
  getPrivateKey(encoding) {
    if (!this[state].private) throw operationFailed("Failed to get ECDH private key");
    return presentCopy(this[state].private, encoding);
  },
  setPublicKey(key, encoding) {
    this[state].public = convertPoint(this[state].group, readBytes(key, "key", encoding));
    return this;
  },
  setPrivateKey(key, encoding) {
    const secret = readNumber(key, "key", encoding);
    const point = openssl.publicPointOf(this[state].group, secret);
    if (hasFailed(point)) {
      throw coded(RangeError, "ERR_CRYPTO_INVALID_KEYTYPE", "Private key is not valid for specified curve.");
    }
    Object.assign(this[state], { private: secret, public: point });
    return this;
  },
});

function agreement(privateKey, publicKey) {
  const padding = parameters({ pad: privateKey.asymmetricKeyType === "dh" ? 1 : undefined });
  return new Job(openssl.agreeOnSecret, [materialOf(privateKey), materialOf(publicKey), padding], present);
}

function diffieHellman(options, callback) {
  const { privateKey, publicKey } = checkType(options, "options", "object");
  if (callback !== undefined) checkType(callback, "callback", "function");
  if (!isKeyObject(privateKey)) throw invalidValue("options.privateKey", privateKey);
  if (!isKeyObject(publicKey)) throw invalidValue("options.publicKey", publicKey);
  const own = checkKeyType(privateKey, "private").asymmetricKeyType;
  const other = checkKeyType(publicKey, "private", "public").asymmetricKeyType;
  if (own !== other || !["dh", "ec", "x25519", "x448"].includes(own)) {
    throw coded(Error, "ERR_CRYPTO_INCOMPATIBLE_KEY", `Incompatible key types for Diffie-Hellman: ${own} and ${other}`);
  }
  const job = agreement(privateKey, publicKey);
  return callback ? job.runLater(callback) : job.runNow();
}

module.exports = {
  agreement,
  checkCurve,
  convertPoint,
  DiffieHellman,
  diffieHellman,
  DiffieHellmanGroup,
  ECDH,
  getCurves,
  primeOfGroup,
};
