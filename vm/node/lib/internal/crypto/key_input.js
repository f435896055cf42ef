// Reads keys in all the forms that the functions of `crypto` take: objects, PEM, DER and JWK.
const keys = require("internal/crypto/key_object");
const { STRUCTURES } = require("internal/crypto/key_output");
const { demand, hasFailed, NO_BYTES, openssl, readBytes } = require("internal/crypto/openssl");
const { holdsBytes } = require("internal/encodings");
const { checkType, coded, invalidType, invalidValue } = require("internal/errors");

const { keyObjectOf, materialOf, PrivateKeyObject, PublicKeyObject, SecretKeyObject } = keys;

const KEY_TYPES = "of type string or an instance of ArrayBuffer, Buffer, TypedArray, DataView, KeyObject, or CryptoKey";

const isData = value => typeof value === "string" || holdsBytes(value);

function checkKeyType(key, ...allowed) {
  if (allowed.includes(key.type)) return key;
  const message = `Invalid key object type ${key.type}, expected ${allowed.join(" or ")}.`;
  throw coded(TypeError, "ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE", message);
}

function parsePrivate(bytes, structure, passphrase) {
  if (structure === "pkcs8" && openssl.isEncryptedDer(bytes)) {
    if (!passphrase) throw coded(TypeError, "ERR_MISSING_PASSPHRASE", "Passphrase required for encrypted key");
    structure = "encrypted";
  }
  const handle = openssl.readPrivateKey(bytes, structure, Boolean(passphrase), passphrase ?? NO_BYTES);
  return demand(handle, "Failed to read private key");
}

// A private key will do for a public one.
function parsePublic(bytes, structure, passphrase) {
  if (structure === "spki") return demand(openssl.readPublicDer(bytes, structure), "Failed to read asymmetric key");
  if (structure === "pem" || structure === "pkcs1") {
    const handle = structure === "pem" ? openssl.readPublicPem(bytes) : openssl.readPublicDer(bytes, structure);
    if (!hasFailed(handle) || (structure === "pem" && handle.openSslErrors.length > 0)) return demand(handle);
  }
  return parsePrivate(bytes, structure, passphrase);
}

// `side` is "public" or "private".
function readKey(input, side) {
  const Class = side === "public" ? PublicKeyObject : PrivateKeyObject;
  const options = isData(input) || keyObjectOf(input) ? { key: input } : input;
  if (typeof options !== "object" || options === null) throw invalidType("key", KEY_TYPES, input);
  const { key, format = "pem", type, encoding, passphrase } = options;
  const object = keyObjectOf(key);
  if (object) return side === "public" ? checkKeyType(object, "private", "public") : checkKeyType(object, "private");
  if (format === "jwk") {
    return new Class(require("internal/crypto/jwk").readJwk(checkType(key, "key.key", "object"), side === "private"));
  }
  if (!isData(key)) throw invalidType("key.key", KEY_TYPES, key);
  if (format !== "pem" && format !== "der") throw invalidValue("options.format", format);
  const isKnown = STRUCTURES.private.includes(type) || STRUCTURES[side].includes(type);
  if (!isKnown && (format === "der" || type !== undefined)) throw invalidValue("options.type", type);
  if (passphrase !== undefined && !isData(passphrase)) throw invalidValue("options.passphrase", passphrase);
  const secret = passphrase === undefined ? undefined : readBytes(passphrase, "key.passphrase", encoding);
  const parse = side === "public" ? parsePublic : parsePrivate;
  return new Class(parse(readBytes(key, "key", encoding), format === "pem" ? format : type, secret));
}

// The bytes of a symmetric key.
function readSecret(key, encoding, name = "key") {
  const object = keyObjectOf(key);
  if (object) return materialOf(checkKeyType(object, "secret"));
  if (!isData(key)) throw invalidType(name, KEY_TYPES, key);
  return readBytes(key, name, encoding);
}

const givenObject = input => keyObjectOf(input) ?? keyObjectOf(input?.key);

function createPublicKey(input) {
  const given = givenObject(input);
  return given ? new PublicKeyObject(materialOf(checkKeyType(given, "private"))) : readKey(input, "public");
}

function createPrivateKey(input) {
  if (givenObject(input)) throw invalidType("key", "a key as text, bytes or JWK", input);
  return readKey(input, "private");
}

const createSecretKey = (key, encoding) => new SecretKeyObject(readBytes(key, "key", encoding));

module.exports = { checkKeyType, createPrivateKey, createPublicKey, createSecretKey, readKey, readSecret };
