// What the algorithms of `crypto.subtle` share.
//
// An algorithm is a record. `members` has, for each operation that it supports, the conversions of its dictionary. A
// function of the same name does the operation, given that dictionary first. Keys come and go as the slots of a
// CryptoKey, and what makes one gives only its `keyObject` and `algorithm`.
const {
  dataError,
  dictionary,
  identifier,
  notSupported,
  operationError,
  text,
} = require("internal/crypto/subtle/arguments");

const HASHES = ["SHA-1", "SHA-256", "SHA-384", "SHA-512"];

// The dictionary's name, as it is spelled among `names`.
function findName(given, label, names) {
  const { name } = typeof given === "string" ? { name: given } : dictionary(given, label, { name: text });
  const found = names.find(known => known.toUpperCase() === name.toUpperCase());
  if (!found) throw notSupported("Unrecognized algorithm name");
  return found;
}

// A conversion, for a member that names a digest.
const hash = (value, name) => ({ name: findName(identifier(value, name), name, HASHES) });

// As in "HS256".
const hashNumber = algorithm => algorithm.hash.name.slice("SHA-".length);

// Runs what `createJob` makes on the thread pool. Whatever OpenSSL refuses is an OperationError.
async function perform(createJob) {
  try {
    return await createJob().promise();
  } catch (cause) {
    throw operationError("The operation failed for an operation-specific reason", cause);
  }
}

// `use` is "sig" or "enc".
function checkJwk(jwk, type, use, extractable, usages) {
  if (!jwk.kty) throw dataError("Invalid keyData");
  if (jwk.kty !== type) throw dataError('Invalid JWK "kty" Parameter');
  if (usages.length > 0 && jwk.use !== undefined && jwk.use !== use) throw dataError('Invalid JWK "use" Parameter');
  const operations = jwk.key_ops ?? usages;
  if (new Set(operations).size < operations.length) throw dataError("Duplicate key operation");
  if (!usages.every(usage => operations.includes(usage))) throw dataError("Key operations and usage mismatch");
  if (jwk.ext === false && extractable) throw dataError('JWK "ext" Parameter and extractable mismatch');
}

function checkJwkAlgorithm(jwk, ...expected) {
  if (jwk.alg !== undefined && !expected.includes(jwk.alg)) {
    throw dataError('JWK "alg" does not match the requested algorithm');
  }
}

const unsupportedFormat = (verb, name, format) => notSupported(`Unable to ${verb} ${name} key using ${format} format`);

module.exports = { checkJwk, checkJwkAlgorithm, findName, hash, hashNumber, perform, unsupportedFormat };
