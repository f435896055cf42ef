// The methods with which a TLSSocket tells what it has agreed on. Once it is closed they give null.
const { toBytes } = require("internal/encodings");
const { checkType, checkUint32, coded, invalidType } = require("internal/errors");
const network = require("internal/net/binding");
const { demandOfTls } = require("internal/tls/context");

const SIGNATURE_NAMES = {
  "rsaEncryption": "RSA",
  "RSASSA-PSS": "RSA-PSS",
  "id-ecPublicKey": "ECDSA",
  "ED25519": "Ed25519",
  "ED448": "Ed448",
};

const bufferOf = bytes => bytes && Buffer.from(bytes);
const certificateOf = der => der && new (require("internal/crypto/x509").X509Certificate)(Buffer.from(der));

function peerChain(native) {
  const chain = network.tlsPeerChain(native);
  return (chain.length > 0 ? chain : [network.tlsCertificate(native, true)]).filter(Boolean).map(certificateOf);
}

// Each is given the native first.
const readers = {
  getProtocol: network.tlsProtocol,
  isSessionReused: network.isTlsResumed,
  getSession: native => bufferOf(network.tlsSession(native)),
  getTLSTicket: native => bufferOf(network.tlsTicket(native)),
  getFinished: native => bufferOf(network.tlsFinishedMessage(native, false)),
  getPeerFinished: native => bufferOf(network.tlsFinishedMessage(native, true)),
  getSharedSigalgs: native =>
    network.tlsSharedSignatures(native).map(([name, hash]) => `${SIGNATURE_NAMES[name] ?? name}+${hash}`),
  getCertificate: native => certificateOf(network.tlsCertificate(native, false))?.toLegacyObject() ?? {},
  getX509Certificate: native => certificateOf(network.tlsCertificate(native, false)),

  getCipher(native) {
    const found = network.tlsCipher(native);
    return found && { name: found[0], standardName: found[1], version: found[2] };
  },

  getEphemeralKeyInfo(native) {
    if (this._tlsOptions.isServer) return null;
    const [size, name] = network.tlsEphemeralKey(native) ?? [];
    if (size === undefined) return {};
    return name ? { type: "ECDH", name, size } : { type: "DH", size };
  },

  // One that signed itself is its own issuer.
  getPeerCertificate(native, isDetailed) {
    if (!isDetailed) return certificateOf(network.tlsCertificate(native, true))?.toLegacyObject() ?? {};
    const chain = peerChain(native);
    const objects = chain.map(certificate => certificate.toLegacyObject());
    objects.forEach((object, index) => {
      const issuer = objects[index + 1] ?? (chain[index].subject === chain[index].issuer ? object : undefined);
      if (issuer) object.issuerCertificate = issuer;
    });
    return objects[0] ?? {};
  },

  getPeerX509Certificate(native) {
    const chain = peerChain(native);
    chain.forEach((certificate, index) =>
      require("internal/crypto/x509").setIssuerCertificate(certificate, chain[index + 1]),
    );
    return chain[0];
  },
};

for (const [name, read] of Object.entries(readers)) {
  exports[name] = function (...values) {
    const native = this._handle?.native;
    return native ? read.call(this, native, ...values) : null;
  };
}

exports.exportKeyingMaterial = function (length, label, context) {
  checkUint32(length, "length", 1);
  checkType(label, "label", "string");
  if (context !== undefined && !ArrayBuffer.isView(context))
    throw invalidType("context", "an instance of Buffer, TypedArray, or DataView", context);
  if (!this._secureEstablished || !this._handle)
    throw coded(Error, "ERR_TLS_INVALID_STATE", "TLS socket connection must be securely established");
  const material = Buffer.alloc(length);
  demandOfTls(network.exportTlsMaterial(this._handle.native, material, label, context && toBytes(context)));
  return material;
};
