// Hash and Hmac.
const { allocate, fromString } = require("internal/buffer/class");
const { checkedText, find, findNumber, holdsBytes, toBytes, UTF8 } = require("internal/encodings");
const { checkType, checkUint32, coded, invalidType, invalidValue } = require("internal/errors");
const { extend } = require("internal/objects");
const { Transform } = require("stream");

const algorithms = new Map(); // By a name in lower case, those that have been found.

// Undefined if there is none of that name.
function findAlgorithm(name) {
  let algorithm = algorithms.get(name) ?? algorithms.get((name = name.toLowerCase()));
  if (algorithm) return algorithm;
  const [handle, size, hasAnySize] = binding.findAlgorithm(name) ?? [];
  if (handle) algorithms.set(name, (algorithm = { handle, size, hasAnySize }));
  return algorithm;
}

const getHashes = () => binding.listAlgorithms().filter(findAlgorithm);

function checkData(data, name) {
  if (typeof data === "string" || ArrayBuffer.isView(data)) return data;
  throw invalidType(name, "of type string or an instance of Buffer, TypedArray, or DataView", data);
}

const finalized = () => coded(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");

const LATIN1 = findNumber("latin1");

// The state of either class.
class Digest {
  isFinished = false; // By `digest`, or by the end of the stream.
  wasGiven = false; // By `digest`, which may be called once.

  constructor(handle, algorithm, size, streamOptions) {
    this.handle = handle;
    this.algorithm = algorithm;
    this.size = size;
    this.streamOptions = streamOptions;
  }

  update(data, encoding) {
    if (this.isFinished) throw finalized();
    const isEncoded = typeof checkData(data, "data") === "string" && encoding;
    if (isEncoded && find(encoding) === "hex" && data.length % 2 !== 0) {
      throw invalidValue("encoding", encoding, `is invalid for data of length ${data.length}`);
    }
    binding.updateDigest(this.handle, data, isEncoded ? (findNumber(encoding) ?? UTF8) : UTF8);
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
  return new Digest(handle, algorithm, outputLength, options);
}

function Hash(name, options) {
  if (!(this instanceof Hash)) return new Hash(name, options);
  const algorithm = findAlgorithm(checkType(name, "algorithm", "string"));
  if (!algorithm) throw new Error(`Digest method not supported: ${name}`);
  this._digest = startHash(algorithm, options, binding.startHash(algorithm.handle));
}

function Hmac(name, key, options) {
  if (!(this instanceof Hmac)) return new Hmac(name, key, options);
  const algorithm = findAlgorithm(checkType(name, "hmac", "string"));
  if (typeof key !== "string" && !holdsBytes(key)) {
    throw invalidType("key", "of type string or an instance of ArrayBuffer, Buffer, TypedArray, or DataView", key);
  }
  const encoding = options?.encoding; // The key's, and not the stream's.
  const streamOptions = options && { ...options, encoding: undefined };
  const keyBytes = toBytes(key, encoding === "buffer" ? undefined : encoding);
  if (!algorithm || algorithm.hasAnySize)
    throw coded(TypeError, "ERR_CRYPTO_INVALID_DIGEST", `Invalid digest: ${name}`);
  this._digest = new Digest(binding.startHmac(algorithm.handle, keyBytes), algorithm, algorithm.size, streamOptions);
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

// Few digests are used as streams, and making a stream takes longer than a short digest. So it waits for first use.
const STREAM_STATES = ["_readableState", "_writableState"];
for (const name of STREAM_STATES) {
  const set = function (value) {
    Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
  };
  const get = function () {
    if (!this._digest) return undefined;
    for (const each of STREAM_STATES) this[each] = undefined;
    Transform.call(this, this._digest.streamOptions);
    return this[name];
  };
  Object.defineProperty(shared, name, { get, set, configurable: true });
}

extend(Hash, Transform, shared);
extend(Hmac, Transform, shared);

Hash.prototype.digest = function (encoding) {
  const digest = this._digest;
  if (digest.wasGiven) throw finalized();
  digest.wasGiven = true;
  return digest.finish(encoding);
};

Hash.prototype.copy = function copy(options) {
  const { algorithm, handle, isFinished } = this._digest;
  if (isFinished) throw finalized();
  return { __proto__: Hash.prototype, _digest: startHash(algorithm, options, binding.copyHash(handle)) };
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

module.exports = { getHashes, hash, Hash, Hmac };
