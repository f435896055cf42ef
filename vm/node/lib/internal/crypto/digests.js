// Hash and Hmac.
const { allocate, fromString } = require("internal/buffer/class");
const { deferStream, extendLazyTransform } = require("internal/crypto/lazy_transform");
const { checkedText, find, findNumber, holdsBytes, toBytes, UTF8 } = require("internal/encodings");
const { checkType, checkUint32, coded, invalidType, invalidValue } = require("internal/errors");

const algorithms = new Map(); // By a name in lower case, those that have been found.

// Undefined if there is none of that name.
function findAlgorithm(name) {
  let algorithm = algorithms.get(name) ?? algorithms.get((name = name.toLowerCase()));
  if (algorithm) return algorithm;
  const [handle, size, hasAnySize, ownName] = binding.findAlgorithm(name) ?? [];
  if (handle) algorithms.set(name, (algorithm = { handle, size, hasAnySize, name: ownName }));
  return algorithm;
}

function checkDigest(name, complaint = "Invalid digest") {
  const algorithm = findAlgorithm(name);
  if (!algorithm) throw coded(TypeError, "ERR_CRYPTO_INVALID_DIGEST", `${complaint}: ${name}`);
  return algorithm;
}

const getHashes = () => binding.listAlgorithms().filter(findAlgorithm);

function checkData(data, name) {
  if (typeof data === "string" || ArrayBuffer.isView(data)) return data;
  throw invalidType(name, "of type string or an instance of Buffer, TypedArray, or DataView", data);
}

// The number of the encoding of what `update` is given. An unknown one is UTF-8.
function encodingOf(data, encoding) {
  if (typeof checkData(data, "data") !== "string" || !encoding) return UTF8;
  if (find(encoding) === "hex" && data.length % 2 !== 0) {
    throw invalidValue("encoding", encoding, `is invalid for data of length ${data.length}`);
  }
  return findNumber(encoding) ?? UTF8;
}

function readData(data, encoding) {
  const number = encodingOf(data, encoding);
  return typeof data === "string" ? binding.encode(data, number, null) : toBytes(data);
}

const finalized = () => coded(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");

const LATIN1 = findNumber("latin1");

// The state of either class.
class Digest {
  isFinished = false; // By `digest`, or by the end of the stream.
  wasGiven = false; // By `digest`, which may be called once.

  constructor(handle, algorithm, size) {
    this.handle = handle;
    this.algorithm = algorithm;
    this.size = size;
  }

  update(data, encoding) {
    if (this.isFinished) throw finalized();
    binding.updateDigest(this.handle, data, encodingOf(data, encoding));
  }

  // An unknown encoding gives a Buffer, as "buffer" does.
  finish(encoding) {
    const number = encoding ? findNumber(encoding) : undefined;
    this.isFinished = true;
    const text = checkedText(binding.finishDigest(this.handle, this.size, number ?? LATIN1));
    return number === undefined ? fromString(text, "latin1") : text;
  }
}

function startHash(algorithm, options, handle) {
  const outputLength = options?.outputLength === undefined ? algorithm.size : options.outputLength;
  if (outputLength !== algorithm.size) checkUint32(outputLength, "options.outputLength");
  if (outputLength !== algorithm.size && !algorithm.hasAnySize) {
    const reason = "not XOF or invalid length";
    throw coded(Error, "ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH", reason, { reason });
  }
  return new Digest(handle, algorithm, outputLength);
}

function Hash(name, options) {
  if (!(this instanceof Hash)) return new Hash(name, options);
  const algorithm = findAlgorithm(checkType(name, "algorithm", "string"));
  if (!algorithm) throw new Error(`Digest method not supported: ${name}`);
  this._digest = startHash(algorithm, options, binding.startHash(algorithm.handle));
  deferStream(this, options);
}

function Hmac(name, key, options) {
  if (!(this instanceof Hmac)) return new Hmac(name, key, options);
  const algorithm = findAlgorithm(checkType(name, "hmac", "string"));
  const encoding = options?.encoding === "buffer" ? undefined : options?.encoding;
  const isData = typeof key === "string" || holdsBytes(key);
  const keyBytes = isData ? toBytes(key, encoding) : require("internal/crypto/key_input").readSecret(key);
  if (!algorithm || algorithm.hasAnySize)
    throw coded(TypeError, "ERR_CRYPTO_INVALID_DIGEST", `Invalid digest: ${name}`);
  this._digest = new Digest(binding.startHmac(algorithm.handle, keyBytes), algorithm, algorithm.size);
  deferStream(this, options && { ...options, encoding: undefined }); // That option is the key's.
}

const shared = {
  update(data, encoding) {
    this._digest.update(data, encoding);
    return this;
  },
  _transform(chunk, encoding, callback) {
    try {
      this._digest.update(chunk, encoding);
    } catch (error) {
      return callback(error);
    }
    return callback();
  },
  _flush(callback) {
    callback(null, this._digest.finish());
  },
};

extendLazyTransform(Hash, shared);
extendLazyTransform(Hmac, shared);

Hash.prototype.digest = function (encoding) {
  const digest = this._digest;
  if (digest.wasGiven) throw finalized();
  digest.wasGiven = true;
  return digest.finish(encoding);
};

Hash.prototype.copy = function copy(options) {
  const { algorithm, handle, isFinished } = this._digest;
  if (isFinished) throw finalized();
  const twin = { __proto__: Hash.prototype, _digest: startHash(algorithm, options, binding.copyHash(handle)) };
  return deferStream(twin, options);
};

// A second call gives nothing, where Hash's throws.
Hmac.prototype.digest = function (encoding) {
  const digest = this._digest;
  if (digest.wasGiven) return encoding && find(encoding) ? "" : allocate(0);
  digest.wasGiven = true;
  return digest.finish(encoding);
};

function hash(algorithm, input, encoding = "hex") {
  checkType(algorithm, "algorithm", "string");
  checkData(input, "input");
  if (checkType(encoding, "outputEncoding", "string").toLowerCase() !== "buffer" && !find(encoding)) {
    throw invalidValue("outputEncoding", encoding);
  }
  return new Hash(algorithm).update(input).digest(encoding);
}

module.exports = { checkDigest, findAlgorithm, getHashes, hash, Hash, Hmac, readData };
