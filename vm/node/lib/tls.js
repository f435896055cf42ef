// TLS. OpenSSL starts when the first context is made.
const { defineLazily } = require("internal/objects");
const { defaults } = require("internal/tls/defaults");

const ALL_CIPHERS =
  "TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_GCM_SHA256:" +
  "TLS_AES_128_CCM_SHA256:TLS_AES_128_CCM_8_SHA256:DEFAULT";

const from = (script, name) => () => require(`internal/tls/${script}`)[name];

function createServer(options, listener) {
  return new (require("internal/tls/server").Server)(options, listener);
}

function getCiphers() {
  const { native } = require("internal/tls/context").createSecureContext({ ciphers: ALL_CIPHERS }).context;
  return require("internal/net/binding")
    .listCiphers(native)
    .map(name => name.toLowerCase())
    .sort();
}

function convertALPNProtocols(protocols, target) {
  const packed = require("internal/tls/protocols").packProtocols(protocols);
  if (packed) target.ALPNProtocols = packed;
}

// The settings are this module's own properties, so that a program can change them.
module.exports = defineLazily(Object.assign(defaults, { convertALPNProtocols, createServer, getCiphers }), {
  checkServerIdentity: from("identity", "checkServerIdentity"),
  connect: from("client", "connect"),
  createSecureContext: from("context", "createSecureContext"),
  SecureContext: from("context", "SecureContext"),
  Server: from("server", "Server"),
  TLSSocket: from("socket", "TLSSocket"),
});

let roots;
Object.defineProperty(module.exports, "rootCertificates", {
  get: () =>
    (roots ??= Object.freeze([
      ...new Set(
        require("internal/net/binding")
          .readSystemBundle()
          .match(/-----BEGIN[^]*?END CERTIFICATE-----/g),
      ),
    ])),
  enumerable: true,
});
