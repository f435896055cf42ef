// SecureContext: keys, trust and settings from options.
const { demand, hasFailed, toError } = require("internal/crypto/openssl");
const { toBytes } = require("internal/encodings");
const {
  checkInt32,
  checkInteger,
  checkType,
  coded,
  invalidType,
  invalidValue,
  isGiven,
  unsupported,
} = require("internal/errors");
const network = require("internal/net/binding");
const { defaults, VERSIONS } = require("internal/tls/defaults");

const SERVER_PREFERENCE = 0x400000;
const TICKET_KEYS_SIZE = 48;

const listOf = value => (Array.isArray(value) ? value : [value]);

function readBytes(value, name) {
  if (typeof value === "string" || ArrayBuffer.isView(value)) return toBytes(value);
  throw invalidType(`options.${name}`, "of type string or an instance of Buffer, TypedArray, or DataView", value);
}

const readPassphrase = value => (isGiven(value) ? checkType(value, "options.passphrase", "string") : "");

function versionNumber(name, which) {
  if (name in VERSIONS) return VERSIONS[name];
  throw coded(
    TypeError,
    "ERR_TLS_INVALID_PROTOCOL_VERSION",
    `${JSON.stringify(name)} is not a valid ${which} TLS protocol version`,
  );
}

function readVersions({ secureProtocol: method, minVersion, maxVersion }) {
  const range = [
    versionNumber(minVersion ?? defaults.DEFAULT_MIN_VERSION, "minimum"),
    versionNumber(maxVersion ?? defaults.DEFAULT_MAX_VERSION, "maximum"),
  ];
  if (!method) return range;
  if (isGiven(minVersion ?? maxVersion)) {
    const message =
      `TLS protocol version ${JSON.stringify(minVersion ?? maxVersion)} ` +
      `conflicts with secureProtocol ${JSON.stringify(method)}`;
    throw coded(TypeError, "ERR_TLS_PROTOCOL_VERSION_CONFLICT", message);
  }
  const family = /^(SSLv23|SSLv[23]|TLS|TLSv1|TLSv1_[12])(?:_server|_client)?_method$/.exec(method)?.[1];
  if (family === "SSLv23") return [range[0], VERSIONS["TLSv1.2"]];
  if (family === "TLS") return [0, VERSIONS["TLSv1.3"]];
  const only = VERSIONS[family?.replace("_", ".")];
  if (only) return [only, only];
  throw coded(
    TypeError,
    "ERR_TLS_INVALID_PROTOCOL_METHOD",
    family ? `${family} methods disabled` : `Unknown method: ${method}`,
  );
}

let systemTrust; // A context whose store most others share.
let hasWarnedOfExtras = false;

function trustSystem(native) {
  const complaint = network.trustSystem(native);
  if (complaint && !hasWarnedOfExtras) process.emitWarning(complaint);
  hasWarnedOfExtras = true;
  return native;
}

// What a script finds in a SecureContext's `context`.
class Context {
  #trust = "none"; // Then "shared", for the system's store; or "own".
  #ticketKeys = null;

  constructor(options) {
    const { secureOptions, honorCipherOrder } = options;
    const flags =
      (secureOptions ? checkInteger(secureOptions, "secureOptions", -(2 ** 31)) : 0) |
      (honorCipherOrder ? SERVER_PREFERENCE : 0);
    this.versions = readVersions(options);
    this.native = demand(network.createSecureContext(...this.versions, flags >>> 0));
  }

  // Nothing may be added to the store that is shared.
  #ownStore() {
    if (this.#trust === "shared")
      network.shareTrust(this.native, trustSystem(demand(network.createSecureContext(0, 0, 0))));
    this.#trust = "own";
    return this.native;
  }

  addRootCerts() {
    network.shareTrust(this.native, (systemTrust ??= trustSystem(demand(network.createSecureContext(0, 0, 0)))));
    this.#trust = "shared";
  }

  addCACert(pem) {
    network.addAuthorities(this.#ownStore(), readBytes(pem, "ca"));
  }

  setAllowPartialTrustChain() {
    network.trustPartialChains(this.#ownStore());
  }

  addCRL(pem) {
    if (!network.addRevocations(this.#ownStore(), readBytes(pem, "crl")))
      throw coded(Error, "ERR_CRYPTO_OPERATION_FAILED", "Failed to parse CRL");
  }

  setCert(pem) {
    demand(network.useChain(this.native, readBytes(pem, "cert")));
  }

  setKey(pem, passphrase) {
    demand(network.useKey(this.native, readBytes(pem, "key"), readPassphrase(passphrase)));
  }

  loadPKCS12(bytes, passphrase) {
    const outcome = network.usePfx(this.#ownStore(), readBytes(bytes, "pfx"), `${passphrase ?? ""}`);
    if (hasFailed(outcome))
      throw new Error(outcome.openSslErrors[0]?.[2] ?? "Unable to load private key from PFX data");
  }

  setCiphers(list) {
    const names = list.split(":").filter(Boolean);
    const isSuite = name => /^!?TLS_/.test(name);
    const [suites, ciphers] = [names.filter(isSuite).join(":"), names.filter(name => !isSuite(name)).join(":")];
    if (names.length === 0) throw invalidValue("options.ciphers", list);
    if (suites) demandOfTls(network.setContextText(this.native, "suites", suites));
    demandOfTls(network.setContextText(this.native, "ciphers", ciphers));
    if (!ciphers && this.versions[1] === VERSIONS["TLSv1.3"])
      network.setLowestVersion(this.native, VERSIONS["TLSv1.3"]);
  }

  setDHParam(pem) {
    const isAutomatic = pem === "auto";
    const bits = network.useDhParameters(this.native, readBytes(isAutomatic ? "" : pem, "dhparam"));
    if (isAutomatic || bits === 0) return;
    if (bits < 1024) throw coded(TypeError, "ERR_INVALID_ARG_VALUE", "DH parameter is less than 1024 bits");
    if (bits < 2048) process.emitWarning("DH parameter is less than 2048 bits", "SecurityWarning");
  }

  getTicketKeys() {
    return Buffer.from(this.#ticketKeys);
  }

  // Node's are a name of 16 bytes and two keys of that size. OpenSSL wants keys of twice the size.
  setTicketKeys(keys) {
    this.#ticketKeys = Buffer.from(toBytes(keys));
    const stretched = require("crypto").createHash("sha512").update(this.#ticketKeys).digest();
    demand(network.setTicketKeys(this.native, Buffer.concat([this.#ticketKeys.subarray(0, 16), stretched])));
  }

  getCertificate() {
    return this.#certificate(0);
  }
  getIssuer() {
    return this.#certificate(1);
  }
  #certificate(place) {
    const der = network.ownCertificates(this.native)[place];
    return der ? Buffer.from(der) : null;
  }
}

// The codes of libssl's own errors lack the "O".
function tlsError(failure) {
  const error = toError(failure, "The TLS connection failed");
  if (error.reason) error.code = `ERR_SSL_${error.reason.toUpperCase().replaceAll(" ", "_")}`;
  return error;
}

function demandOfTls(result) {
  if (hasFailed(result)) throw tlsError(result);
  return result;
}

function checkTicketKeys(keys, name) {
  if (!ArrayBuffer.isView(keys)) throw invalidType(name, "an instance of Buffer, TypedArray, or DataView", keys);
  if (keys.byteLength !== TICKET_KEYS_SIZE)
    throw invalidValue(name, keys.byteLength, `must be exactly ${TICKET_KEYS_SIZE} bytes`);
  return keys;
}

function refuseEngines(options) {
  for (const name of ["privateKeyIdentifier", "privateKeyEngine", "clientCertEngine"]) {
    if (isGiven(options[name])) checkType(options[name], `options.${name}`, "string");
  }
  if (isGiven(options.privateKeyIdentifier ?? options.clientCertEngine)) throw unsupported("An OpenSSL engine");
}

function applySettings(
  context,
  { sigalgs, ecdhCurve = defaults.DEFAULT_ECDH_CURVE, dhparam, sessionIdContext, ticketKeys, sessionTimeout },
) {
  const setText = (name, option, text) =>
    network.setContextText(context.native, name, checkType(text, `options.${option}`, "string"));
  if (sigalgs === "") throw invalidValue("options.sigalgs", sigalgs);
  if (isGiven(sigalgs)) demandOfTls(setText("signatures", "sigalgs", sigalgs));
  if (ecdhCurve !== "auto" && hasFailed(setText("curves", "ecdhCurve", ecdhCurve))) {
    throw coded(Error, "ERR_CRYPTO_OPERATION_FAILED", "Failed to set ECDH curve");
  }
  if (isGiven(dhparam)) context.setDHParam(dhparam);
  if (isGiven(sessionIdContext)) demandOfTls(setText("sessionIdContext", "sessionIdContext", sessionIdContext));
  if (isGiven(ticketKeys)) context.setTicketKeys(checkTicketKeys(ticketKeys, "options.ticketKeys"));
  if (isGiven(sessionTimeout))
    network.setSessionTimeout(context.native, checkInt32(sessionTimeout, "options.sessionTimeout", 0));
}

function SecureContext(options) {
  if (!(this instanceof SecureContext)) return new SecureContext(options);
  this.context = new Context(options ?? {});
}

function createSecureContext(given) {
  const options = checkType(given ?? {}, "options", "object");
  const { ca, cert, ciphers, crl, key, passphrase, pfx } = options;
  const secureContext = new SecureContext(options);
  const { context } = secureContext;
  // These come first, since they may lower the level of security that keys are held to.
  context.setCiphers((isGiven(ciphers) && checkType(ciphers, "options.ciphers", "string")) || defaults.DEFAULT_CIPHERS);
  if (ca) for (const pem of listOf(ca)) context.addCACert(pem);
  else context.addRootCerts();
  if (options.allowPartialTrustChain) context.setAllowPartialTrustChain();
  if (cert) for (const pem of listOf(cert)) context.setCert(pem);
  if (Array.isArray(key)) for (const each of key) context.setKey(each?.pem ?? each, each?.passphrase ?? passphrase);
  else if (key) context.setKey(key, passphrase);
  refuseEngines(options);
  if (isGiven(crl)) for (const pem of listOf(crl)) context.addCRL(pem);
  if (isGiven(pfx)) for (const each of listOf(pfx)) context.loadPKCS12(each.buf ?? each, each.passphrase || passphrase);
  applySettings(context, options);
  return secureContext;
}

// From a SecureContext, or from its `context`.
function nativeOf(given) {
  const context = given?.context ?? given;
  if (context instanceof Context) return context.native;
  throw coded(TypeError, "ERR_TLS_INVALID_CONTEXT", "context must be a SecureContext");
}

module.exports = { createSecureContext, demandOfTls, nativeOf, SecureContext, TICKET_KEYS_SIZE, tlsError };
