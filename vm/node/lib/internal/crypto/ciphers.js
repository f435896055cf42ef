// Cipheriv and Decipheriv.
const { CipherState } = require("internal/crypto/cipher_state");
const { readData } = require("internal/crypto/digests");
const { readSecret } = require("internal/crypto/key_input");
const { deferStream, extendLazyTransform } = require("internal/crypto/lazy_transform");
const { NO_BYTES, readBytes } = require("internal/crypto/openssl");
const { normalize } = require("internal/encodings");
const { checkType, coded, invalidValue } = require("internal/errors");
const { StringDecoder } = require("string_decoder");

const state = Symbol("state");
const decoder = Symbol("decoder");

function readSize(options, name) {
  const size = options?.[name] ?? undefined;
  if (size !== undefined && size !== size >>> 0) throw invalidValue(`options.${name}`, size);
  return size;
}

function start(stream, encrypts, name, key, iv, options) {
  checkType(name, "cipher", "string");
  const encoding = options?.encoding ?? undefined;
  if (encoding !== undefined) checkType(encoding, "options.encoding", "string");
  const secret = readSecret(key, encoding);
  const vector = iv === null ? NO_BYTES : readBytes(iv, "iv");
  stream[state] = new CipherState(name, encrypts, secret, vector, readSize(options, "authTagLength"));
  stream[decoder] = undefined;
  deferStream(stream, options && { ...options, encoding: undefined }); // That option is the key's.
}

// A character may be split between two outputs.
function present(stream, output, encoding, isLast) {
  if (!encoding || encoding === "buffer") return output;
  const name = normalize(encoding);
  stream[decoder] ??= new StringDecoder(name);
  if (stream[decoder].encoding !== name) throw coded(Error, "ERR_INVALID_STATE", "Cannot change encoding");
  return isLast ? stream[decoder].end(output) : stream[decoder].write(output);
}

function pushResult(callback, produce) {
  let output;
  try {
    output = produce();
  } catch (error) {
    return callback(error);
  }
  return callback(null, output);
}

const shared = {
  update(data, inputEncoding, outputEncoding) {
    return present(this, this[state].update(readData(data, inputEncoding)), outputEncoding, false);
  },
  final(encoding) {
    return present(this, this[state].finish(), encoding, true);
  },
  setAutoPadding(pads = true) {
    this[state].setPadding(Boolean(pads));
    return this;
  },
  setAAD(data, options) {
    this[state].addAssociatedData(readBytes(data, "aadbuf", options?.encoding), readSize(options, "plaintextLength"));
    return this;
  },
  _transform(chunk, encoding, callback) {
    pushResult(callback, () => this[state].update(readData(chunk, encoding)));
  },
  _flush(callback) {
    pushResult(callback, () => this[state].finish());
  },
};

function Cipheriv(name, key, iv, options) {
  if (!(this instanceof Cipheriv)) return new Cipheriv(name, key, iv, options);
  start(this, true, name, key, iv, options);
}

function Decipheriv(name, key, iv, options) {
  if (!(this instanceof Decipheriv)) return new Decipheriv(name, key, iv, options);
  start(this, false, name, key, iv, options);
}

for (const Class of [Cipheriv, Decipheriv]) extendLazyTransform(Class, shared);

Cipheriv.prototype.getAuthTag = function getAuthTag() {
  return this[state].getTag();
};

Decipheriv.prototype.setAuthTag = function setAuthTag(tag, encoding) {
  this[state].setTag(readBytes(tag, "buffer", encoding));
  return this;
};

module.exports = { Cipheriv, Decipheriv };
