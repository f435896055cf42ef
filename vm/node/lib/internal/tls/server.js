// tls.Server. Until a connection is secure its errors are the server's "tlsClientError", and end nothing else.
const EventEmitter = require("events");
const { checkView } = require("internal/encodings");
const { checkNumber, checkType, coded, unsupported } = require("internal/errors");
const { resetError } = require("internal/net/addresses");
const { Server: NetServer } = require("internal/net/server");
const { extend } = require("internal/objects");
const { createSecureContext, SecureContext, TICKET_KEYS_SIZE } = require("internal/tls/context");
const { verificationError } = require("internal/tls/handshake");
const { packProtocols, refuseBoth } = require("internal/tls/protocols");
const { TLSSocket } = require("internal/tls/socket");

const settings = Symbol("settings");
const CONTEXT_OPTIONS =
  `pfx key passphrase cert clientCertEngine ca minVersion maxVersion secureProtocol crl sigalgs ciphers ecdhCurve
  allowPartialTrustChain dhparam secureOptions sessionTimeout ticketKeys privateKeyIdentifier privateKeyEngine`.split(
    /\s+/,
  );

// The latest that matches.
function findContext(name, callback) {
  callback(null, this.server._contexts.findLast(([pattern]) => pattern.test(name))?.[1]);
}

function checkClient(socket) {
  if (!socket._requestCert) return;
  const error = verificationError(socket);
  socket.authorized = !error;
  if (error) socket.authorizationError = error.code;
  if (error && socket._rejectUnauthorized) socket.destroy();
}

function startHandshake(transport) {
  const { handshakeTimeout, SNICallback, pskCallback, pskIdentityHint } = this[settings];
  const socket = new TLSSocket(transport, {
    isServer: true,
    server: this,
    secureContext: this._sharedCreds,
    requestCert: this.requestCert,
    rejectUnauthorized: this.rejectUnauthorized,
    ALPNProtocols: this.ALPNProtocols,
    ALPNCallback: this.ALPNCallback,
    SNICallback: SNICallback ?? (this._contexts.length > 0 ? findContext : undefined),
    pauseOnConnect: this.pauseOnConnect,
    highWaterMark: this.highWaterMark,
    pskCallback,
    pskIdentityHint,
  });
  // However busy the client keeps it, the handshake has only so long.
  const timer = setTimeout(
    () => socket.destroy(coded(Error, "ERR_TLS_HANDSHAKE_TIMEOUT", "TLS handshake timeout")),
    handshakeTimeout,
  ).unref();
  const hangUp = () => socket.destroy();
  const stopWatching = () => {
    clearTimeout(timer);
    socket.off("error", report).off("close", report).off("end", hangUp);
  };
  const report = error => {
    stopWatching();
    this.emit("tlsClientError", error instanceof Error ? error : resetError("socket hang up"), socket);
  };
  socket.on("error", report).on("close", report).on("end", hangUp);
  socket.on("secure", () => {
    checkClient(socket);
    if (socket.destroyed || !socket.secureConnecting) return;
    stopWatching();
    socket._releaseControl();
    socket.secureConnecting = false;
    this.emit("secureConnection", socket);
  });
}

function Server(options, listener) {
  if (!(this instanceof Server)) return new Server(options, listener);
  if (typeof options === "function") [options, listener] = [{}, options];
  options = checkType(options ?? {}, "options", "object");
  const given = (name, type) => (options[name] ? checkType(options[name], `options.${name}`, type) : undefined);
  refuseBoth(options);
  if (options.enableTrace) throw unsupported("The option enableTrace");
  this._contexts = [];
  this.requestCert = options.requestCert === true;
  this.rejectUnauthorized = options.rejectUnauthorized !== false;
  this.ALPNProtocols = packProtocols(options.ALPNProtocols);
  this.ALPNCallback = given("ALPNCallback", "function");
  this[settings] = {
    handshakeTimeout: checkNumber(options.handshakeTimeout || 120_000, "options.handshakeTimeout"),
    SNICallback: given("SNICallback", "function"),
    pskCallback: given("pskCallback", "function"),
    pskIdentityHint: given("pskIdentityHint", "string"),
  };
  this.setSecureContext(options);
  NetServer.call(this, options, startHandshake);
  if (listener) this.on("secureConnection", listener);
}

extend(Server, NetServer, {
  setSecureContext(options) {
    checkType(options, "options", "object");
    const { createHash, randomBytes } = require("crypto");
    const chosen = Object.fromEntries(CONTEXT_OPTIONS.map(name => [name, options[name] || undefined]));
    chosen.honorCipherOrder = Boolean(options.honorCipherOrder ?? true);
    chosen.sessionIdContext =
      options.sessionIdContext || createHash("sha256").update(process.argv.join(" ")).digest("hex").slice(0, 32);
    this._sharedCreds = createSecureContext({
      ...chosen,
      sigalgs: options.sigalgs,
      ticketKeys: options.ticketKeys ?? randomBytes(TICKET_KEYS_SIZE),
    });
    Object.assign(this, chosen);
  },

  addContext(name, context) {
    if (!name)
      throw coded(Error, "ERR_TLS_REQUIRED_SERVER_NAME", '"servername" is required parameter for Server.addContext');
    const pattern = new RegExp(`^${name.replace(/[^\w*]/g, "\\$&").replaceAll("*", "[^.]*")}$`, "i");
    this._contexts.push([pattern, context instanceof SecureContext ? context : createSecureContext(context)]);
  },

  getTicketKeys() {
    return this._sharedCreds.context.getTicketKeys();
  },
  setTicketKeys(keys) {
    if (checkView(keys, "keys").byteLength !== TICKET_KEYS_SIZE) {
      throw coded(TypeError, "ERR_INVALID_ARG_VALUE", `Session ticket keys must be a ${TICKET_KEYS_SIZE}-byte buffer`);
    }
    this._sharedCreds.context.setTicketKeys(keys);
  },

  [EventEmitter.captureRejectionSymbol](error, event, socket) {
    NetServer.prototype[EventEmitter.captureRejectionSymbol].call(
      this,
      error,
      event === "secureConnection" ? "connection" : event,
      socket,
    );
  },
});

module.exports = { Server };
