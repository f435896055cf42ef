// Web IDL's conversions, for the arguments and the dictionaries of `crypto.subtle`. Each takes a value and its name.
const { isCryptoKey } = require("internal/crypto/key_object");
const { holdsBytes, toBytes } = require("internal/encodings");
const { coded, invalidType } = require("internal/errors");
const { isObject, toDictionary } = require("internal/web_interface");

const USAGES = ["encrypt", "decrypt", "sign", "verify", "deriveKey", "deriveBits", "wrapKey", "unwrapKey"];

const failure = name => (message, cause) => new DOMException(message, { name, ...(cause && { cause }) });

function text(value, name) {
  if (typeof value === "symbol") throw invalidType(name, "of type string", value);
  return `${value}`;
}

// A copy, since the script may change the original at once.
function bytes(value, name) {
  if (!holdsBytes(value) || binding.classOf(value.buffer ?? value) === "SharedArrayBuffer") {
    throw invalidType(name, "an instance of ArrayBuffer, Buffer, TypedArray, or DataView", value);
  }
  return new Uint8Array(toBytes(value));
}

const unsigned = bits => (value, name) => {
  const number = Math.trunc(+value);
  if (!Number.isFinite(number)) throw invalidType(name, "a finite number", value);
  if (number >= 0 && number < 2 ** bits) return number + 0;
  throw coded(TypeError, "ERR_OUT_OF_RANGE", `${name} is outside the expected range of 0 to ${2 ** bits - 1}.`);
};

const oneOf = (type, choices) => (value, name) => {
  if (choices.includes((value = text(value, name)))) return value;
  throw coded(TypeError, "ERR_INVALID_ARG_VALUE", `${name} '${value}' is not a valid enum value of type ${type}.`);
};

const sequenceOf = convert => (value, name) => {
  if (!isObject(value) || typeof value[Symbol.iterator] !== "function") throw invalidType(name, "a sequence", value);
  return Array.from(value, item => convert(item, name));
};

function key(value, name) {
  if (!isCryptoKey(value)) throw invalidType(name, "an instance of CryptoKey", value);
  return value;
}

const optional = convert => Object.assign((value, name) => convert(value, name), { isOptional: true });

// `members` has a conversion for each name. Web IDL reads them in alphabetical order.
function dictionary(value, name, members) {
  const source = toDictionary(value, name);
  const result = {};
  for (const member of Object.keys(members).sort()) {
    const given = source[member];
    if (given !== undefined) result[member] = members[member](given, `${name}.${member}`);
    else if (!members[member].isOptional) throw coded(TypeError, "ERR_MISSING_OPTION", `${name}.${member} is required`);
  }
  return result;
}

const JWK_MEMBERS = {
  ...Object.fromEntries("kty use alg crv x y d n e p q dp dq qi k".split(" ").map(name => [name, optional(text)])),
  ext: optional(Boolean),
  key_ops: optional(sequenceOf(text)),
};

module.exports = {
  accessError: failure("InvalidAccessError"),
  bytes,
  dataError: failure("DataError"),
  dictionary,
  format: oneOf("KeyFormat", ["raw", "spki", "pkcs8", "jwk"]),
  identifier: (value, name) => (isObject(value) ? value : text(value, name)),
  jwk: (value, name) => dictionary(value, name, JWK_MEMBERS),
  key,
  notSupported: failure("NotSupportedError"),
  octet: unsigned(8),
  operationError: failure("OperationError"),
  optional,
  syntaxError: failure("SyntaxError"),
  text,
  unsignedLong: unsigned(32),
  unsignedShort: unsigned(16),
  usages: (value, name) => [...new Set(sequenceOf(oneOf("KeyUsage", USAGES))(value, name))],
};
