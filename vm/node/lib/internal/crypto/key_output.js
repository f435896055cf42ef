// Writes public and private keys as PEM, DER or JWK.
const { materialOf } = require("internal/crypto/key_object");
const { demand, NO_BYTES, openssl, present, readBytes } = require("internal/crypto/openssl");
const { holdsBytes } = require("internal/encodings");
const { coded, invalidValue } = require("internal/errors");

const STRUCTURES = { public: ["pkcs1", "spki"], private: ["pkcs1", "pkcs8", "sec1"] };
const ONLY_FOR = { pkcs1: "rsa", sec1: "ec" };

const incompatible = (encoding, reason) =>
  coded(Error, "ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS", `The selected key encoding ${encoding} ${reason}.`);
const unknownCipher = () => coded(Error, "ERR_CRYPTO_UNKNOWN_CIPHER", "Unknown cipher");

// `side` is "public" or "private". `name` is that of the options, for errors.
function readOutputFormat({ format, type, cipher, passphrase, encoding }, name, side, keyType) {
  if (!["pem", "der", "jwk"].includes(format)) throw invalidValue(`${name}.format`, format);
  const encrypts = side === "private" && cipher !== undefined && cipher !== null;
  if (format === "jwk") {
    if (encrypts || (side === "private" && passphrase !== undefined)) {
      throw incompatible(format, "does not support encryption");
    }
    return { format };
  }
  if (!STRUCTURES[side].includes(type)) throw invalidValue(`${name}.type`, type);
  if ((ONLY_FOR[type] ?? keyType) !== keyType) {
    throw incompatible(type, `can only be used for ${ONLY_FOR[type].toUpperCase()} keys`);
  }
  if (!encrypts) {
    if (side === "private" && passphrase !== undefined) throw invalidValue(`${name}.cipher`, cipher);
    return { format, type, cipher: "", passphrase: NO_BYTES };
  }
  if (typeof cipher !== "string") throw invalidValue(`${name}.cipher`, cipher);
  if (format === "der" && type !== "pkcs8") throw incompatible(type, "does not support encryption");
  if (typeof passphrase !== "string" && !holdsBytes(passphrase)) throw invalidValue(`${name}.passphrase`, passphrase);
  if (!openssl.describeCipher(cipher, 0)) throw unknownCipher();
  return { format, type, cipher, passphrase: readBytes(passphrase, `${name}.passphrase`, encoding) };
}

function writeKey(key, { format, type, cipher = "", passphrase = NO_BYTES }) {
  if (format === "jwk") return require("internal/crypto/jwk").writeJwk(key);
  const isPem = format === "pem";
  const bytes =
    key.type === "public"
      ? openssl.writePublicKey(materialOf(key), isPem, type === "pkcs1")
      : openssl.writePrivateKey(materialOf(key), isPem, type === "pkcs8", cipher, passphrase);
  return present(demand(bytes, `Failed to encode ${key.type} key`), isPem && "latin1");
}

module.exports = { readOutputFormat, STRUCTURES, unknownCipher, writeKey };
