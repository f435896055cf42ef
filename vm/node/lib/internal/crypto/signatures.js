// Sign and Verify, and the functions that do either in one call.
const { RSA_PKCS1_PSS_PADDING } = require("internal/crypto/constants");
const { checkDigest, Hash } = require("internal/crypto/digests");
const { readKey } = require("internal/crypto/key_input");
const { materialOf } = require("internal/crypto/key_object");
const tools = require("internal/crypto/openssl");
const { checkView, toBytes } = require("internal/encodings");
const { checkType, coded, invalidValue } = require("internal/errors");
const { extend } = require("internal/objects");
const { Writable } = require("stream");

const { demand, invalidState, Job, NO_BYTES, openssl, operationFailed, parameters, present, readBytes, toBigInt } =
  tools;

function readInteger(options, name) {
  const value = options[name];
  if (value !== undefined && value !== (value | 0)) throw invalidValue(`options.${name}`, value);
  return value;
}

// A key, with the options that came beside it.
class Scheme {
  constructor(input, side) {
    if (side === "private" && !input) throw coded(Error, "ERR_CRYPTO_SIGN_KEY_REQUIRED", "No key provided to sign");
    const options = Object(input);
    const [padding, saltLength] = [readInteger(options, "padding"), readInteger(options, "saltLength")];
    const { dsaEncoding = "der" } = options;
    if (dsaEncoding !== "der" && dsaEncoding !== "ieee-p1363") throw invalidValue("options.dsaEncoding", dsaEncoding);
    const key = readKey(input, side);
    const type = key.asymmetricKeyType;
    this.handle = materialOf(key);
    this.isEdwards = type.startsWith("ed");
    this.settings = {};
    if (type.startsWith("rsa")) {
      const isProbabilistic = padding === undefined ? type === "rsa-pss" : padding === RSA_PKCS1_PSS_PADDING;
      this.settings = { "pad-mode": padding, saltlen: isProbabilistic ? saltLength : undefined };
    }
    // That of each of the signature's two numbers, if they are to lie side by side.
    this.width = 0;
    if (dsaEncoding !== "der" && (type === "dsa" || type === "ec")) {
      const order = demand(openssl.numberInKey(this.handle, type === "ec" ? "order" : "q"));
      this.width = Math.ceil(toBigInt(order).toString(2).length / 8);
    }
  }

  fromDer(signature) {
    return this.width ? demand(openssl.flattenSignature(signature, this.width)) : signature;
  }

  // Undefined if it has the wrong size.
  toDer(signature) {
    const { width } = this;
    if (!width) return signature;
    if (signature.length !== 2 * width) return undefined;
    return demand(openssl.wrapSignature(signature.subarray(0, width), signature.subarray(width)));
  }
}

const state = Symbol("state");

function start(stream, algorithm, options) {
  const digest = checkDigest(checkType(algorithm, "algorithm", "string").toLowerCase() === "dss1" ? "sha1" : algorithm);
  Writable.call(stream, options);
  stream[state] = { digest, hash: new Hash(digest.name) };
}

function hashOf(stream) {
  if (!stream[state].hash) throw invalidState("Not initialised");
  return stream[state].hash;
}

// The first arguments of the natives that work on a digest.
function finish(stream, scheme) {
  const hash = hashOf(stream);
  stream[state].hash = undefined;
  if (scheme.isEdwards) throw coded(Error, "ERR_CRYPTO_UNSUPPORTED_OPERATION", "Unsupported crypto operation");
  return [scheme.handle, parameters({ ...scheme.settings, digest: stream[state].digest.name }), hash.digest()];
}

const streamMethods = {
  update(data, encoding) {
    hashOf(this).update(data, encoding);
    return this;
  },
  _write(chunk, encoding, callback) {
    this.update(chunk, encoding);
    callback();
  },
};

function Sign(algorithm, options) {
  if (!(this instanceof Sign)) return new Sign(algorithm, options);
  start(this, algorithm, options);
}
extend(Sign, Writable, streamMethods);

Sign.prototype.sign = function sign(key, encoding) {
  const scheme = new Scheme(key, "private");
  return present(scheme.fromDer(demand(openssl.signDigest(...finish(this, scheme)))), encoding);
};

function Verify(algorithm, options) {
  if (!(this instanceof Verify)) return new Verify(algorithm, options);
  start(this, algorithm, options);
}
extend(Verify, Writable, streamMethods);

Verify.prototype.verify = function verify(key, signature, encoding) {
  const bytes = readBytes(signature, "signature", encoding);
  const scheme = new Scheme(key, "public");
  const der = scheme.toDer(bytes);
  if (!der) throw operationFailed("Malformed signature");
  return demand(openssl.verifyDigest(...finish(this, scheme), der));
};

function digestName(algorithm) {
  return algorithm === undefined || algorithm === null
    ? ""
    : checkDigest(checkType(algorithm, "algorithm", "string")).name;
}

function signing(algorithm, data, key) {
  const [digest, message] = [digestName(algorithm), readBytes(data, "data")];
  const scheme = new Scheme(key, "private");
  const inputs = [scheme.handle, digest, parameters(scheme.settings), message];
  return new Job(openssl.signMessage, inputs, signature => present(scheme.fromDer(signature)));
}

function verifying(algorithm, data, key, signature) {
  const [digest, message] = [digestName(algorithm), readBytes(data, "data")];
  const bytes = toBytes(checkView(signature, "signature"));
  const scheme = new Scheme(key, "public");
  const inputs = [scheme.handle, digest, parameters(scheme.settings), message, scheme.toDer(bytes) ?? NO_BYTES];
  return new Job(openssl.verifyMessage, inputs);
}

const run = (job, callback) =>
  callback === undefined ? job.runNow() : job.runLater(checkType(callback, "callback", "function"));

module.exports = {
  Sign,
  sign: (algorithm, data, key, callback) => run(signing(algorithm, data, key), callback),
  signing,
  Verify,
  verify: (algorithm, data, key, signature, callback) => run(verifying(algorithm, data, key, signature), callback),
  verifying,
};
