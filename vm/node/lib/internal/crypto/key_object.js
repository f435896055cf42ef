// KeyObject, and the web's CryptoKey, which wraps one. A key's material is the bytes of a secret, or else a handle.
const { concat } = require("internal/buffer/class");
const { checkOneOf, checkType, illegalConstructor, invalidType, invalidValue } = require("internal/errors");
const { checkThis, defineInterface, isObject } = require("internal/web_interface");

// Hmac needs this file, and nothing more of OpenSSL.
const natives = () => require("internal/crypto/openssl");

let isKeyObject, materialOf, isCryptoKey, slotsOf;

class KeyObject {
  #type;
  #material;

  static {
    isKeyObject = value => isObject(value) && #type in value;
    materialOf = key => checkThis(key, isKeyObject, "KeyObject").#material;
  }

  constructor(type, material) {
    if (!["secret", "public", "private"].includes(type)) throw invalidValue("type", type);
    const expected = type === "secret" ? "Uint8Array" : "KeyHandle";
    if (binding.classOf(material) !== expected) throw invalidType("handle", "of type object", material);
    this.#type = type;
    this.#material = material;
  }

  static from(key) {
    if (!isCryptoKey(key)) throw invalidType("key", "an instance of CryptoKey", key);
    return slotsOf(key).keyObject;
  }

  get type() {
    return checkThis(this, isKeyObject, "KeyObject").#type;
  }

  equals(other) {
    if (!isKeyObject(other)) throw invalidType("otherKeyObject", "an instance of KeyObject", other);
    if (this.type !== other.#type) return false;
    const compare = this.type === "secret" ? binding.timingSafeEqual : natives().openssl.areKeysEqual;
    return compare(materialOf(this), other.#material);
  }
}
Object.defineProperty(KeyObject.prototype, Symbol.toStringTag, { value: "KeyObject", configurable: true });

class SecretKeyObject extends KeyObject {
  // It makes a copy.
  constructor(bytes) {
    super("secret", new Uint8Array(bytes));
  }

  get symmetricKeySize() {
    return materialOf(this).length;
  }

  export(options = {}) {
    const { format } = checkType(options, "options", "object");
    checkOneOf(format, "options.format", [undefined, "buffer", "jwk"]);
    const copy = concat([materialOf(this)]);
    return format === "jwk" ? { kty: "oct", k: copy.toString("base64url") } : copy;
  }
}

function describeRestrictions(handle) {
  const { openssl, unlessFailed } = natives();
  const saltLength = unlessFailed(openssl.integerInKey(handle, "saltlen"));
  if (saltLength === undefined) return {};
  const digest = name => openssl.plainDigestName(openssl.textInKey(handle, name) || "sha1");
  return { hashAlgorithm: digest("digest"), mgf1HashAlgorithm: digest("mgf1-digest"), saltLength };
}

function describe(handle, type) {
  const { demand, openssl, toBigInt } = natives();
  const number = name => toBigInt(demand(openssl.numberInKey(handle, name)));
  const modulusLength = openssl.bitsOfKey(handle);
  if (type === "rsa") return { modulusLength, publicExponent: number("e") };
  if (type === "rsa-pss") return { ...describe(handle, "rsa"), ...describeRestrictions(handle) };
  if (type === "dsa") return { modulusLength, divisorLength: number("q").toString(2).length };
  const namedCurve = type === "ec" && openssl.textInKey(handle, "group");
  return namedCurve ? { namedCurve } : {};
}

class AsymmetricKeyObject extends KeyObject {
  #keyType;

  get asymmetricKeyType() {
    return (this.#keyType ??= natives().openssl.typeOfKey(materialOf(this)).toLowerCase());
  }

  get asymmetricKeyDetails() {
    return describe(materialOf(this), this.asymmetricKeyType);
  }

  export(options) {
    const { readOutputFormat, writeKey } = require("internal/crypto/key_output");
    checkType(options, "options", "object");
    return writeKey(this, readOutputFormat(options, "options", this.type, this.asymmetricKeyType));
  }
}

class PublicKeyObject extends AsymmetricKeyObject {
  constructor(handle) {
    super("public", handle);
  }
}

class PrivateKeyObject extends AsymmetricKeyObject {
  constructor(handle) {
    super("private", handle);
  }
}

const PERMIT = Symbol("permit");

class CryptoKey {
  #slots;
  // A script may change these, so they are copies.
  #algorithm;
  #usages;

  static {
    isCryptoKey = value => isObject(value) && #slots in value;
    slotsOf = key => checkThis(key, isCryptoKey, "CryptoKey").#slots;
  }

  constructor(permit = undefined, slots = undefined) {
    if (permit !== PERMIT) throw illegalConstructor();
    this.#slots = slots;
  }

  get type() {
    return slotsOf(this).keyObject.type;
  }
  get extractable() {
    return slotsOf(this).extractable;
  }
  get algorithm() {
    const { algorithm } = slotsOf(this);
    return (this.#algorithm ??= structuredClone(algorithm));
  }
  get usages() {
    const { usages } = slotsOf(this);
    return (this.#usages ??= [...usages]);
  }
}
defineInterface(CryptoKey, ["type", "extractable", "algorithm", "usages"]);

// The slots are `keyObject`, `algorithm`, `extractable` and `usages`.
const createCryptoKey = slots => new CryptoKey(PERMIT, slots);

// Undefined for what is neither kind of key.
const keyObjectOf = value => (isCryptoKey(value) ? slotsOf(value).keyObject : isKeyObject(value) ? value : undefined);

module.exports = {
  createCryptoKey,
  CryptoKey,
  isCryptoKey,
  isKeyObject,
  KeyObject,
  keyObjectOf,
  materialOf,
  PrivateKeyObject,
  PublicKeyObject,
  SecretKeyObject,
  slotsOf,
};
