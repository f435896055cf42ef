// TLSSocket: a net.Socket whose handle encrypts onto another stream. Without one, it makes a plain socket for itself.
const { hasFailed } = require("internal/crypto/openssl");
const { toBytes } = require("internal/encodings");
const { checkInt32, checkType, coded, invalidType, unsupported } = require("internal/errors");
const network = require("internal/net/binding");
const { announceConnection, readTarget } = require("internal/net/connect");
const { inner, Socket } = require("internal/net/socket");
const { extend } = require("internal/objects");
const { createSecureContext, demandOfTls, nativeOf, tlsError } = require("internal/tls/context");
const { TlsHandle } = require("internal/tls/handle");
const { followHandshake, progress, verificationError } = require("internal/tls/handshake");
const { packProtocols, refuseBoth } = require("internal/tls/protocols");

const FORWARDED = ["lookup", "connectionAttempt", "connectionAttemptFailed", "connectionAttemptTimeout"];

function keepError(error) {
  this.emit("_tlsError", error);
}

// Most connections have no use for these events, which cost something to make.
function noteListener(event) {
  if (event === "keylog") this._handle?.wish("keyLog");
  if (event === "session" && !this._tlsOptions.isServer) this._handle?.wish("sessions");
}

function configure(socket, handle, options) {
  const { isServer, server, SNICallback, ALPNCallback, pskCallback, pskIdentityHint } = options;
  network.setTlsVerification(handle.native, options.requestCert, options.rejectUnauthorized);
  const protocols = packProtocols(options.ALPNProtocols);
  if (protocols) demandOfTls(network.setTlsBytes(handle.native, "protocols", protocols));
  if (pskCallback) handle.wish("sharedKeys", checkType(pskCallback, "pskCallback", "function"));
  if (
    pskIdentityHint &&
    hasFailed(
      network.setTlsBytes(
        handle.native,
        "keyHint",
        toBytes(checkType(pskIdentityHint, "options.pskIdentityHint", "string")),
      ),
    )
  ) {
    process.nextTick(() =>
      socket.destroy(coded(Error, "ERR_TLS_PSK_SET_IDENTIY_HINT_FAILED", "Failed to set PSK identity hint")),
    );
  }
  if (!isServer) {
    if (options.requestOCSP) handle.wish("stapling");
    if (options.session) socket.setSession(options.session);
    return;
  }
  refuseBoth(options);
  if (ALPNCallback) handle.wish("protocolChoice", checkType(ALPNCallback, "options.ALPNCallback", "function"));
  if (SNICallback) socket._SNICallback = checkType(SNICallback, "options.SNICallback", "function");
  const isHeard = event => server?.listenerCount(event) > 0;
  if (SNICallback || isHeard("OCSPRequest")) handle.wish("certificateChoice");
  if (isHeard("keylog")) handle.wish("keyLog");
  if (isHeard("newSession")) handle.wish("sessions");
  if (isHeard("resumeSession")) handle.wish("sessionLookup");
}

function followTransport(socket, handle) {
  const { transport } = handle;
  // A peer need not stay to hear that this side has ended too.
  transport.on("error", error => socket.destroy(handle.hasOutputEnded && error.syscall !== "read" ? null : error));
  transport.on("close", () => {
    // What has been decrypted can still be read.
    if (socket._readableState.ended && socket.readableLength > 0) socket.once("end", () => socket.destroy());
    else socket.destroy();
  });
  if (transport.destroyed) process.nextTick(() => socket.destroy());
  if (!(transport instanceof Socket) || !transport.pending) return;
  for (const event of FORWARDED) transport.on(event, (...values) => socket.emit(event, ...values));
  transport.on("connect", () => {
    socket.connecting = false;
    socket.autoSelectFamilyAttemptedAddresses = transport.autoSelectFamilyAttemptedAddresses;
    socket._unrefTimer();
    socket._handle?.readStart();
    announceConnection(socket);
  });
}

function TLSSocket(given, settings) {
  const options = (this._tlsOptions = { ...settings });
  if (given && (typeof given.write !== "function" || typeof given.on !== "function"))
    throw invalidType("socket", "an instance of Duplex", given);
  if (options.enableTrace) throw unsupported("The option enableTrace");
  const transport = given ?? new Socket();
  options.secureContext ||= options.credentials || createSecureContext(options);
  const handle = new TlsHandle(nativeOf(options.secureContext), Boolean(options.isServer), transport);
  const { highWaterMark, onread, signal } = options;
  const allowHalfOpen = given ? given.allowHalfOpen : options.allowHalfOpen;
  Socket.call(this, {
    handle,
    allowHalfOpen,
    highWaterMark,
    onread,
    signal,
    manualStart: true,
    pauseOnCreate: options.pauseOnConnect,
  });
  this._secureEstablished = false;
  this._SNICallback = null;
  this._requestCert = Boolean(options.requestCert || !options.isServer);
  this._rejectUnauthorized = Boolean(options.rejectUnauthorized);
  this._parent = transport instanceof Socket ? transport : null;
  this.secureConnecting = this.encrypted = true;
  this.servername = this.alpnProtocol = this.authorizationError = null;
  this.authorized = false;
  this.server = options.server;
  this.connecting = transport instanceof Socket && transport.pending && !transport.destroyed;
  followHandshake(this, handle);
  followTransport(this, handle);
  this.on("newListener", noteListener).on("error", keepError);
  if (!handle.native) return;
  configure(this, handle, options);
  // The caller may have more to set before the first bytes are looked at.
  process.nextTick(() => {
    handle.listen();
    if (!this.destroyed) this.read(0);
  });
}

extend(TLSSocket, Socket, require("internal/tls/session"));
extend(TLSSocket, Socket, {
  connect(...values) {
    const [options, callback] = readTarget(values);
    if (callback) this.once("connect", callback);
    if (!this._handle) return this;
    this._handle.transport.connect(options);
    this._host = this._handle.transport._host;
    return this;
  },

  // For a client: the handshake also starts with the first write.
  _start() {
    if (this.connecting) this.once("connect", this._start);
    else this._handle?.start();
  },

  // Until now an error was the maker's business, and needed no listener.
  _releaseControl() {
    this.removeListener("error", keepError);
  },

  setServername(name) {
    checkType(name, "name", "string");
    if (this._tlsOptions.isServer)
      throw coded(Error, "ERR_TLS_SNI_FROM_SERVER", "Cannot issue SNI from a TLS server-side socket");
    if (this._handle) demandOfTls(network.setTlsBytes(this._handle.native, "serverName", toBytes(name)));
  },

  // One that cannot be read is only not resumed.
  setSession(session) {
    if (this._handle) network.setTlsBytes(this._handle.native, "session", toBytes(session, "latin1", "session"));
  },

  setKeyCert(given) {
    const context = given?.context ? given : createSecureContext(given);
    if (this._handle) network.switchTlsContext(this._handle.native, nativeOf(context));
  },

  setMaxSendFragment(size) {
    checkInt32(size, "size");
    return Boolean(this._handle) && network.limitTlsFragments(this._handle.native, size);
  },

  disableRenegotiation() {
    this[progress].refusesRenegotiation = true;
  },

  renegotiate(options, callback) {
    const { requestCert = this._requestCert, rejectUnauthorized = this._rejectUnauthorized } = checkType(
      options,
      "options",
      "object",
    );
    if (callback !== undefined) checkType(callback, "callback", "function");
    if (this.destroyed) return undefined;
    const handle = this._handle;
    this._requestCert = Boolean(requestCert);
    this._rejectUnauthorized = Boolean(rejectUnauthorized);
    network.setTlsVerification(handle.native, requestCert, rejectUnauthorized);
    const outcome = network.renegotiateTls(handle.native);
    if (hasFailed(outcome)) {
      if (callback) process.nextTick(callback, tlsError(outcome));
      return false;
    }
    if (callback) this.once("secure", () => this.destroyed || callback(null));
    process.nextTick(() => handle.cycle());
    return true;
  },

  enableTrace() {
    throw unsupported("tls.TLSSocket.enableTrace");
  },
});

// Some drivers of databases ask `ssl.verifyError()`.
Object.defineProperty(TLSSocket.prototype, "ssl", {
  get() {
    return this[inner] && this._handle ? { fd: this._handle.fd, verifyError: () => verificationError(this) } : null;
  },
  configurable: true,
});

module.exports = { TLSSocket };
