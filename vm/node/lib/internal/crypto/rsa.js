// Encrypting with one half of an RSA key, and decrypting with the other.
const { RSA_PKCS1_OAEP_PADDING, RSA_PKCS1_PADDING } = require("internal/crypto/constants");
const { findAlgorithm } = require("internal/crypto/digests");
const { readKey } = require("internal/crypto/key_input");
const { materialOf } = require("internal/crypto/key_object");
const { Job, openssl, parameters, present, readBytes } = require("internal/crypto/openssl");
const { checkInt32, checkType, coded } = require("internal/errors");

function transformation(native, side, usualPadding, options, data) {
  const { oaepHash, oaepLabel, encoding } = options ?? {};
  const padding = checkInt32(options?.padding || usualPadding, "key.padding");
  const digest = oaepHash === undefined ? undefined : findAlgorithm(checkType(oaepHash, "key.oaepHash", "string"));
  const label = oaepLabel === undefined ? undefined : readBytes(oaepLabel, "key.oaepLabel", encoding);
  const input = readBytes(data, "buffer", encoding);
  if (oaepHash !== undefined && !digest) throw coded(Error, "ERR_OSSL_EVP_INVALID_DIGEST", "Invalid digest used");
  // This version of OpenSSL shows by its timing whether the padding was right, which gives the plaintext away.
  if (native === openssl.decrypt && padding === RSA_PKCS1_PADDING) {
    throw coded(TypeError, "ERR_INVALID_ARG_VALUE", "RSA_PKCS1_PADDING is no longer supported for private decryption");
  }
  const oaep = padding === RSA_PKCS1_OAEP_PADDING && {
    digest: digest?.name,
    "oaep-label": label?.length ? label : undefined,
  };
  return new Job(
    native,
    [materialOf(readKey(options, side)), parameters({ "pad-mode": padding, ...oaep }), input],
    present,
  );
}

const encryption = (key, data) => transformation(openssl.encrypt, "public", RSA_PKCS1_OAEP_PADDING, key, data);
const decryption = (key, data) => transformation(openssl.decrypt, "private", RSA_PKCS1_OAEP_PADDING, key, data);

module.exports = {
  decryption,
  encryption,
  privateDecrypt: (key, data) => decryption(key, data).runNow(),
  privateEncrypt: (key, data) => transformation(openssl.signDigest, "private", RSA_PKCS1_PADDING, key, data).runNow(),
  publicDecrypt: (key, data) => transformation(openssl.recoverSigned, "public", RSA_PKCS1_PADDING, key, data).runNow(),
  publicEncrypt: (key, data) => encryption(key, data).runNow(),
};
