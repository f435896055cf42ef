// JSON Web Keys (RFC 7517, 7518 and 8037), to and from the parts that OpenSSL names.
const { concat } = require("internal/buffer/class");
const { materialOf } = require("internal/crypto/key_object");
const { bigNumber, demand, hasFailed, openssl, padStart, parameters, present } = require("internal/crypto/openssl");
const { toBytes } = require("internal/encodings");
const { checkOneOf, checkType, coded } = require("internal/errors");

const RSA_PUBLIC = { n: "n", e: "e" };
const RSA_PRIVATE = {
  ...RSA_PUBLIC,
  d: "d",
  p: "rsa-factor1",
  q: "rsa-factor2",
  dp: "rsa-exponent1",
  dq: "rsa-exponent2",
  qi: "rsa-coefficient1",
};

// OpenSSL's name, and the size of a coordinate.
const CURVES = {
  "P-256": { group: "prime256v1", size: 32 },
  secp256k1: { group: "secp256k1", size: 32 },
  "P-384": { group: "secp384r1", size: 48 },
  "P-521": { group: "secp521r1", size: 66 },
};
const OCTET_CURVES = ["Ed25519", "Ed448", "X25519", "X448"];
const UNCOMPRESSED = Uint8Array.of(4);

const encode = bytes => present(demand(bytes), "base64url");

function writeJwk(key) {
  const handle = materialOf(key);
  const isPrivate = key.type === "private";
  if (key.asymmetricKeyType === "rsa") {
    const parts = Object.entries(isPrivate ? RSA_PRIVATE : RSA_PUBLIC);
    const numbers = parts.map(([member, name]) => [member, encode(openssl.numberInKey(handle, name))]);
    return { kty: "RSA", ...Object.fromEntries(numbers) };
  }
  if (key.asymmetricKeyType === "ec") {
    const { namedCurve } = key.asymmetricKeyDetails;
    const crv = Object.keys(CURVES).find(name => CURVES[name].group === namedCurve);
    if (!crv) throw coded(Error, "ERR_CRYPTO_JWK_UNSUPPORTED_CURVE", `Unsupported JWK EC curve: ${namedCurve}.`);
    const number = name => encode(padStart(demand(openssl.numberInKey(handle, name)), CURVES[crv].size));
    return { kty: "EC", x: number("qx"), y: number("qy"), crv, ...(isPrivate && { d: number("priv") }) };
  }
  const crv = OCTET_CURVES.find(name => name.toLowerCase() === key.asymmetricKeyType);
  if (!crv) throw coded(Error, "ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE", "Unsupported JWK Key Type.");
  const secret = isPrivate && { d: encode(openssl.bytesInKey(handle, "priv")) };
  return { crv, ...secret, x: encode(openssl.bytesInKey(handle, "pub")), kty: "OKP" };
}

// OpenSSL's type of key, and its parts.
function partsOf(jwk, isPrivate) {
  const member = name => toBytes(checkType(jwk[name], `key.${name}`, "string"), "base64");
  if (jwk.kty === "RSA") {
    const parts = Object.entries(isPrivate ? RSA_PRIVATE : RSA_PUBLIC);
    return ["RSA", Object.fromEntries(parts.map(([short, name]) => [name, bigNumber(member(short))]))];
  }
  checkType(jwk.crv, "key.crv", "string");
  if (jwk.kty === "OKP") {
    const pub = member("x");
    return [checkOneOf(jwk.crv, "key.crv", OCTET_CURVES), isPrivate ? { priv: member("d") } : { pub }];
  }
  const { group, size } = CURVES[checkOneOf(jwk.crv, "key.crv", Object.keys(CURVES))];
  const pub = concat([UNCOMPRESSED, padStart(member("x"), size), padStart(member("y"), size)]);
  return ["EC", { group, pub, priv: isPrivate ? bigNumber(member("d")) : undefined }];
}

// Gives a handle.
function readJwk(jwk, isPrivate) {
  checkOneOf(checkType(jwk.kty, "key.kty", "string"), "key.kty", ["RSA", "EC", "OKP"]);
  const [type, parts] = partsOf(jwk, isPrivate);
  const handle = openssl.assembleKey(type, isPrivate, parameters(parts));
  if (hasFailed(handle)) throw coded(TypeError, "ERR_CRYPTO_INVALID_JWK", `Invalid JWK ${jwk.kty} key`);
  return handle;
}

module.exports = { CURVES, readJwk, writeJwk };
