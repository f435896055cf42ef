// The steps of each method of SubtleCrypto that are the same for every algorithm.
// https://w3c.github.io/webcrypto/#subtlecrypto-interface-methods
const { Hash } = require("internal/crypto/digests");
const { createCryptoKey, slotsOf } = require("internal/crypto/key_object");
const convert = require("internal/crypto/subtle/arguments");
const { findName, hash } = require("internal/crypto/subtle/common");
const { decode, toBytes } = require("internal/encodings");

const { accessError, bytes, dataError, dictionary, identifier, notSupported, syntaxError } = convert;

const ALGORITHMS = { ...require("internal/crypto/subtle/symmetric"), ...require("internal/crypto/subtle/asymmetric") };

// Gives the algorithm's record, its dictionary for the first of these operations that it has, and that operation.
function normalize(given, ...operations) {
  const name = findName((given = identifier(given, "algorithm")), "algorithm", Object.keys(ALGORITHMS));
  const record = ALGORITHMS[name];
  const operation = operations.find(each => record.members[each]);
  if (!operation) throw notSupported("Unrecognized algorithm name");
  const members = dictionary(typeof given === "string" ? {} : given, "algorithm", record.members[operation]);
  return [record, { name, ...members }, operation];
}

// An ArrayBuffer of its own.
const toResult = output => new Uint8Array(toBytes(output)).buffer;

function usableKey(key, algorithm, usage, complaint = "The requested operation is not valid for the provided key") {
  const slots = slotsOf(key);
  if (slots.algorithm.name !== algorithm.name || !slots.usages.includes(usage)) throw accessError(complaint);
  return slots;
}

function checkUsages(record, usages, allowed = Object.values(record.usages).flat()) {
  if (!usages.every(usage => allowed.includes(usage)))
    throw syntaxError(`Unsupported key usage for ${record.label} key`);
}

function createKey(keyObject, algorithm, extractable, usages, activity) {
  if (usages.length === 0 && keyObject.type !== "public") throw syntaxError(`Usages cannot be empty when ${activity}.`);
  return createCryptoKey({ keyObject, algorithm, extractable, usages });
}

function importWith([record, algorithm], format, data, extractable, usages) {
  const isPrivate = format === "pkcs8" || (format === "jwk" && data.d !== undefined);
  checkUsages(record, usages, record.usages.secret ?? record.usages[isPrivate ? "private" : "public"]);
  const { keyObject, algorithm: described } = record.importKey(algorithm, format, data, extractable, usages);
  return createKey(keyObject, described, extractable, usages, `importing a ${keyObject.type} key`);
}

function exportFrom(format, key) {
  const slots = slotsOf(key);
  const record = ALGORITHMS[slots.algorithm.name];
  if (!record.exportKey) throw notSupported(`${slots.algorithm.name} keys cannot be exported`);
  if (!slots.extractable) throw accessError("key is not extractable");
  const output = record.exportKey(format, slots);
  return format === "jwk" ? { key_ops: [...slots.usages], ext: true, ...output } : toResult(output);
}

function derive([record, algorithm], key, usage, length) {
  const slots = slotsOf(key);
  if (!slots.usages.includes(usage)) throw accessError(`baseKey does not have ${usage} usage`);
  if (slots.algorithm.name !== algorithm.name) throw accessError("Key algorithm mismatch");
  return record.deriveBits(algorithm, slots, length);
}

const crypt = operation =>
  async function (given, key, data) {
    [key, data] = [convert.key(key, "key"), bytes(data, "data")];
    const [record, algorithm] = normalize(given, operation);
    return toResult(await record[operation](algorithm, usableKey(key, algorithm, operation), data));
  };

function parseJwk(data) {
  try {
    return convert.jwk(JSON.parse(decode(data)), "keyData");
  } catch (cause) {
    throw dataError("Invalid wrapped JWK key", cause);
  }
}

module.exports = {
  encrypt: crypt("encrypt"),
  decrypt: crypt("decrypt"),

  async sign(given, key, data) {
    [key, data] = [convert.key(key, "key"), bytes(data, "data")];
    const [record, algorithm] = normalize(given, "sign");
    const slots = usableKey(key, algorithm, "sign", "Unable to use this key to sign");
    return toResult(await record.sign(algorithm, slots, data));
  },

  verify(given, key, signature, data) {
    [key, signature, data] = [convert.key(key, "key"), bytes(signature, "signature"), bytes(data, "data")];
    const [record, algorithm] = normalize(given, "verify");
    return record.verify(
      algorithm,
      usableKey(key, algorithm, "verify", "Unable to use this key to verify"),
      signature,
      data,
    );
  },

  digest(given, data) {
    data = bytes(data, "data");
    return toResult(new Hash(hash(given, "algorithm").name).update(data).digest());
  },

  async generateKey(given, extractable, usages) {
    usages = convert.usages(usages, "keyUsages");
    const [record, wanted] = normalize(given, "generateKey");
    checkUsages(record, usages);
    const { keyObject, publicKey, privateKey, algorithm } = await record.generateKey(wanted);
    const create = (key, isExtractable) => {
      const own = usages.filter(usage => record.usages[key.type].includes(usage));
      return createKey(key, algorithm, isExtractable, own, "creating a key");
    };
    if (keyObject) return create(keyObject, Boolean(extractable));
    return { publicKey: create(publicKey, true), privateKey: create(privateKey, Boolean(extractable)) };
  },

  async deriveKey(given, key, target, extractable, usages) {
    [key, usages] = [convert.key(key, "baseKey"), convert.usages(usages, "keyUsages")];
    const [derivation, importing] = [normalize(given, "deriveBits"), normalize(target, "importKey")];
    const [record, sized] = normalize(target, "keyLength");
    const secret = await derive(derivation, key, "deriveKey", record.keyLength(sized));
    return importWith(importing, "raw", toBytes(secret), Boolean(extractable), usages);
  },

  async deriveBits(given, key, length = null) {
    [key, length] = [convert.key(key, "baseKey"), length === null ? null : convert.unsignedLong(length, "length")];
    return toResult(await derive(normalize(given, "deriveBits"), key, "deriveBits", length));
  },

  importKey(format, data, given, extractable, usages) {
    format = convert.format(format, "format");
    [data, usages] = [(format === "jwk" ? convert.jwk : bytes)(data, "keyData"), convert.usages(usages, "keyUsages")];
    return importWith(normalize(given, "importKey"), format, data, Boolean(extractable), usages);
  },

  exportKey: (format, key) => exportFrom(convert.format(format, "format"), convert.key(key, "key")),

  async wrapKey(format, key, wrappingKey, given) {
    format = convert.format(format, "format");
    [key, wrappingKey] = [convert.key(key, "key"), convert.key(wrappingKey, "wrappingKey")];
    const [record, algorithm, operation] = normalize(given, "wrapKey", "encrypt");
    const slots = usableKey(wrappingKey, algorithm, "wrapKey");
    let data = exportFrom(format, key);
    if (format === "jwk") data = JSON.stringify(data);
    // AES-KW takes only whole blocks, and JSON may end with spaces.
    if (format === "jwk" && operation === "wrapKey") data = data.padEnd(8 * Math.ceil(data.length / 8));
    return toResult(await record[operation](algorithm, slots, toBytes(data)));
  },

  async unwrapKey(format, wrapped, key, given, target, extractable, usages) {
    [format, wrapped] = [convert.format(format, "format"), bytes(wrapped, "wrappedKey")];
    [key, usages] = [convert.key(key, "unwrappingKey"), convert.usages(usages, "keyUsages")];
    const [record, algorithm, operation] = normalize(given, "unwrapKey", "decrypt");
    const importing = normalize(target, "importKey");
    const data = await record[operation](algorithm, usableKey(key, algorithm, "unwrapKey"), wrapped);
    return importWith(importing, format, format === "jwk" ? parseJwk(data) : data, Boolean(extractable), usages);
  },
};
