// The algorithms of `crypto.subtle` whose keys come in pairs: RSA, NIST's curves, and those of RFC 7748. See common.js.
const { RSA_PKCS1_PSS_PADDING } = require("internal/crypto/constants");
const { findAlgorithm } = require("internal/crypto/digests");
const { agreement, convertPoint } = require("internal/crypto/exchange");
const { CURVES } = require("internal/crypto/jwk");
const { pairGeneration } = require("internal/crypto/key_generation");
const { readKey } = require("internal/crypto/key_input");
const { materialOf, PublicKeyObject, slotsOf } = require("internal/crypto/key_object");
const { demand, fromBigInt, openssl, parameters, toBigInt } = require("internal/crypto/openssl");
const { decryption, encryption } = require("internal/crypto/rsa");
const { signing, verifying } = require("internal/crypto/signatures");
const convert = require("internal/crypto/subtle/arguments");
const common = require("internal/crypto/subtle/common");

const { accessError, bytes, dataError, notSupported, operationError, optional, text, unsignedLong } = convert;
const { checkJwk, checkJwkAlgorithm, hash, hashNumber, perform, unsupportedFormat } = common;

const SIGNING = { public: ["verify"], private: ["sign"] };
const AGREEING = { public: [], private: ["deriveKey", "deriveBits"] };
const ENCRYPTING = { public: ["encrypt", "wrapKey"], private: ["decrypt", "unwrapKey"] };

function readOrRefuse(read) {
  try {
    return read();
  } catch (cause) {
    throw dataError("Invalid keyData", cause);
  }
}

// From any format but "raw".
function readPairHalf(format, data, keyType) {
  const side = format === "pkcs8" || (format === "jwk" && data.d !== undefined) ? "private" : "public";
  const input = format === "jwk" ? { key: data, format } : { key: data, format: "der", type: format };
  const keyObject = readOrRefuse(() => readKey(input, side));
  if (keyObject.asymmetricKeyType !== keyType) throw dataError("Invalid key type");
  return keyObject;
}

const assemblePublic = (type, parts) =>
  readOrRefuse(() => new PublicKeyObject(demand(openssl.assembleKey(type, false, parameters(parts)))));

// `rawOf` gives the bytes of a public key, if it has such a form.
function writePairHalf(format, { keyObject, algorithm }, alg, rawOf) {
  if (format === "jwk") return { ...keyObject.export({ format }), ...(alg && { alg }) };
  if (format === "raw" && !rawOf) throw unsupportedFormat("export", algorithm.name, format);
  if (keyObject.type !== (format === "pkcs8" ? "private" : "public")) {
    throw accessError(`Unable to export ${algorithm.name} ${keyObject.type} key using ${format} format`);
  }
  return format === "raw" ? rawOf(keyObject) : keyObject.export({ type: format, format: "der" });
}

const publicBytesOf = keyObject => demand(openssl.bytesInKey(materialOf(keyObject), "pub"));

async function generatePair(type, options, algorithm) {
  return { ...(await perform(() => pairGeneration(type, options))), algorithm };
}

// `optionsFor` gives the digest's name, and the options that go beside the key.
const signer = optionsFor => ({
  usages: SIGNING,
  sign(algorithm, key, data) {
    const [digest, options] = optionsFor(algorithm, key);
    return perform(() => signing(digest, data, { key: key.keyObject, ...options }));
  },
  verify(algorithm, key, signature, data) {
    const [digest, options] = optionsFor(algorithm, key);
    return perform(() => verifying(digest, data, { key: key.keyObject, ...options }, signature));
  },
});

const agreer = {
  usages: AGREEING,
  async deriveBits(algorithm, own, length) {
    const peer = slotsOf(algorithm.public);
    if (peer.keyObject.type !== "public") throw accessError("algorithm.public must be a public key");
    if (!["ECDH", "X25519", "X448"].includes(peer.algorithm.name)) {
      throw accessError("Keys must be ECDH, X25519, or X448 keys");
    }
    if (peer.algorithm.name !== algorithm.name)
      throw accessError("The public and private keys must be of the same type");
    if (peer.algorithm.namedCurve !== own.algorithm.namedCurve) throw accessError("Named curve mismatch");
    const secret = await perform(() => agreement(own.keyObject, peer.keyObject));
    if (length === null) return secret;
    const size = Math.ceil(length / 8);
    if (size > secret.length) throw operationError("derived bit length is too small");
    secret[size - 1] &= 0xff << (8 * size - length);
    return secret.subarray(0, size);
  },
};
const AGREEING_MEMBERS = { deriveBits: { public: convert.key } };

function rsa(name, jwkNameFor, members, operations) {
  const describe = (algorithm, modulusLength, exponent) => ({
    name,
    modulusLength,
    publicExponent: new Uint8Array(fromBigInt(exponent)),
    hash: algorithm.hash,
  });
  return {
    label: "a RSA",
    members: {
      generateKey: { hash, modulusLength: unsignedLong, publicExponent: bytes },
      importKey: { hash },
      ...members,
    },
    generateKey(algorithm) {
      const { modulusLength } = algorithm;
      const exponent = toBigInt(algorithm.publicExponent);
      const options = { modulusLength, publicExponent: Number(exponent) };
      return generatePair("rsa", options, describe(algorithm, modulusLength, exponent));
    },
    importKey(algorithm, format, data, extractable, usages) {
      if (format === "raw") throw unsupportedFormat("import", name, format);
      if (format === "jwk") {
        checkJwk(data, "RSA", operations.sign ? "sig" : "enc", extractable, usages);
        checkJwkAlgorithm(data, jwkNameFor(hashNumber(algorithm)));
      }
      const keyObject = readPairHalf(format, data, "rsa");
      const { modulusLength, publicExponent } = keyObject.asymmetricKeyDetails;
      return { keyObject, algorithm: describe(algorithm, modulusLength, publicExponent) };
    },
    exportKey: (format, key) => writePairHalf(format, key, jwkNameFor(hashNumber(key.algorithm))),
    ...operations,
  };
}

exports["RSASSA-PKCS1-v1_5"] = rsa(
  "RSASSA-PKCS1-v1_5",
  number => `RS${number}`,
  { sign: {}, verify: {} },
  signer((algorithm, key) => [key.algorithm.hash.name]),
);

const SALTED = { saltLength: unsignedLong };
exports["RSA-PSS"] = rsa(
  "RSA-PSS",
  number => `PS${number}`,
  { sign: SALTED, verify: SALTED },
  signer(({ saltLength }, { algorithm }) => {
    const most = Math.ceil((algorithm.modulusLength - 1) / 8) - findAlgorithm(algorithm.hash.name).size - 2;
    if (saltLength > most) throw operationError(`algorithm.saltLength must be at most ${most}`);
    return [algorithm.hash.name, { padding: RSA_PKCS1_PSS_PADDING, saltLength }];
  }),
);

const LABELLED = { label: optional(bytes) };
const withOaep = createJob => (algorithm, key, data) =>
  perform(() => createJob({ key: key.keyObject, oaepHash: key.algorithm.hash.name, oaepLabel: algorithm.label }, data));
exports["RSA-OAEP"] = rsa(
  "RSA-OAEP",
  number => (number === "1" ? "RSA-OAEP" : `RSA-OAEP-${number}`),
  { encrypt: LABELLED, decrypt: LABELLED },
  { usages: ENCRYPTING, encrypt: withOaep(encryption), decrypt: withOaep(decryption) },
);

const ECDSA_NAMES = { __proto__: null, "P-256": "ES256", "P-384": "ES384", "P-521": "ES512" };

function groupOf({ namedCurve }) {
  if (!(namedCurve in ECDSA_NAMES)) throw notSupported("Unrecognized namedCurve");
  return CURVES[namedCurve].group;
}

function nistCurve(name, members, operations) {
  const rawOf = keyObject => convertPoint(keyObject.asymmetricKeyDetails.namedCurve, publicBytesOf(keyObject));
  return {
    label: `an ${name}`,
    members: { generateKey: { namedCurve: text }, importKey: { namedCurve: text }, ...members },
    generateKey: algorithm => generatePair("ec", { namedCurve: groupOf(algorithm) }, algorithm),
    importKey(algorithm, format, data, extractable, usages) {
      const group = groupOf(algorithm);
      if (format === "jwk") {
        checkJwk(data, "EC", operations.sign ? "sig" : "enc", extractable, usages);
        if (data.crv !== algorithm.namedCurve) throw dataError('JWK "crv" does not match the requested algorithm');
        if (operations.sign) checkJwkAlgorithm(data, ECDSA_NAMES[data.crv]);
      }
      let keyObject = format === "raw" ? assemblePublic("EC", { group, pub: data }) : readPairHalf(format, data, "ec");
      if (keyObject.asymmetricKeyDetails.namedCurve !== group) throw dataError("Named curve mismatch");
      if (!openssl.isKeySound(materialOf(keyObject), keyObject.type === "private")) throw dataError("Invalid keyData");
      // A point that came compressed must not be exported so.
      if (keyObject.type === "public") keyObject = assemblePublic("EC", { group, pub: rawOf(keyObject) });
      return { keyObject, algorithm };
    },
    exportKey: (format, key) => writePairHalf(format, key, undefined, rawOf),
    ...operations,
  };
}

exports.ECDSA = nistCurve(
  "ECDSA",
  { sign: { hash }, verify: { hash } },
  signer(algorithm => [algorithm.hash.name, { dsaEncoding: "ieee-p1363" }]),
);
exports.ECDH = nistCurve("ECDH", AGREEING_MEMBERS, agreer);

function octetCurve(name, members, operations) {
  const keyType = name.toLowerCase();
  return {
    label: `an ${name}`,
    members: { generateKey: {}, importKey: {}, ...members },
    generateKey: algorithm => generatePair(keyType, undefined, algorithm),
    importKey(algorithm, format, data, extractable, usages) {
      if (format === "raw") return { keyObject: assemblePublic(name, { pub: data }), algorithm };
      if (format === "jwk") {
        checkJwk(data, "OKP", operations.sign ? "sig" : "enc", extractable, usages);
        if (data.crv !== name) throw dataError('JWK "crv" Parameter and algorithm name mismatch');
        if (operations.sign) checkJwkAlgorithm(data, name, "EdDSA");
      }
      const keyObject = readPairHalf(format, data, keyType);
      const isMismatched =
        format === "jwk" && !Buffer.from(data.x, "base64").equals(Buffer.from(publicBytesOf(keyObject)));
      if (isMismatched) throw dataError("Invalid keyData");
      return { keyObject, algorithm };
    },
    exportKey: (format, key) => writePairHalf(format, key, operations.sign && name, publicBytesOf),
    ...operations,
  };
}

const edwards = signer(({ context }) => {
  if (context?.length > 0) throw operationError("Non zero-length context is not yet supported.");
  return [];
});
const WITH_CONTEXT = { context: optional(bytes) };
exports.Ed25519 = octetCurve("Ed25519", { sign: {}, verify: {} }, edwards);
exports.Ed448 = octetCurve("Ed448", { sign: WITH_CONTEXT, verify: WITH_CONTEXT }, edwards);
exports.X25519 = octetCurve("X25519", AGREEING_MEMBERS, agreer);
exports.X448 = octetCurve("X448", AGREEING_MEMBERS, agreer);
