// tls.connect: a TLSSocket that lets no data pass until it has checked who the server is.
const { checkNumber, checkType, coded } = require("internal/errors");
const { isIP, readPlace, resetError } = require("internal/net/addresses");
const { progress, verificationError } = require("internal/tls/handshake");
const { TLSSocket } = require("internal/tls/socket");

let hasWarnedOfTrust = false;
let hasWarnedOfAddress = false;

function rejectsByDefault() {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== "0") return true;
  if (!hasWarnedOfTrust) {
    process.emitWarning(
      "Setting the NODE_TLS_REJECT_UNAUTHORIZED environment variable to '0' makes TLS connections and HTTPS requests " +
        "insecure by disabling certificate verification.",
    );
  }
  hasWarnedOfTrust = true;
  return false;
}

function readOptions(values) {
  const [place, callback] = readPlace(values);
  const more = values.slice(1, 3).find(value => typeof value === "object" && value !== null);
  const { checkServerIdentity, DEFAULT_CIPHERS: ciphers } = require("tls");
  const options = {
    rejectUnauthorized: rejectsByDefault(),
    checkServerIdentity,
    ciphers,
    minDHSize: 1024,
    ...place,
    ...more,
  };
  checkType(options.checkServerIdentity, "options.checkServerIdentity", "function");
  checkNumber(options.minDHSize, "options.minDHSize", 1);
  return [options, callback];
}

// A resumed session is checked too: it may have been made with another host.
function checkServer(socket, options) {
  const key = socket.getEphemeralKeyInfo();
  if (key.type === "DH" && key.size < options.minDHSize) {
    return void socket.destroy(
      coded(Error, "ERR_TLS_DH_PARAM_SIZE", `DH parameter size ${key.size} is less than ${options.minDHSize}`),
    );
  }
  const host = options.servername || options.host || options.socket?._host || "localhost";
  const isUsual = options.checkServerIdentity === require("internal/tls/identity").checkServerIdentity;
  let error = verificationError(socket);
  socket._handle.isSecure = false; // In case the script's check throws.
  error ??= options.checkServerIdentity(host, socket.getPeerCertificate(!isUsual));
  socket.authorized = !error;
  if (error) socket.authorizationError = error.code || error.message;
  if (error && options.rejectUnauthorized !== false) socket.destroy(error);
  if (socket.destroyed) return;
  socket._handle.isSecure = true;
  socket.secureConnecting = socket[progress].waitsToBeAccepted = false;
  socket.emit("secureConnect");
}

function checkEnd(socket, { path, host, port, localAddress }) {
  if (!socket.secureConnecting || socket._hadError) return;
  socket._hadError = true;
  const error = resetError("Client network socket disconnected before secure TLS connection was established");
  socket.destroy(Object.assign(error, { path, host, port, localAddress }));
}

function warnOfAddress() {
  const message =
    "Setting the TLS ServerName to an IP address is not permitted by RFC 6066. " +
    "This will be ignored in a future version.";
  if (!hasWarnedOfAddress) process.emitWarning(message, "DeprecationWarning", "DEP0123");
  hasWarnedOfAddress = true;
}

exports.connect = (...values) => {
  const [options, callback] = readOptions(values);
  const secureContext = options.secureContext || require("tls").createSecureContext(options);
  const rejectUnauthorized = options.rejectUnauthorized !== false;
  const socket = new TLSSocket(options.socket, {
    ...options,
    secureContext,
    rejectUnauthorized,
    isServer: false,
    server: undefined,
  });
  socket._releaseControl();
  socket[progress].waitsToBeAccepted = true;
  socket.on("secure", () => checkServer(socket, options));
  socket.prependListener("end", () => checkEnd(socket, options));
  if (callback) socket.once("secureConnect", callback);
  if (options.servername) socket.setServername(options.servername);
  if (isIP(options.servername)) warnOfAddress();
  if (!options.socket) {
    if (options.timeout) socket.setTimeout(options.timeout);
    if (options.noDelay) socket.setNoDelay(true);
    if (options.keepAlive) socket.setKeepAlive(true, options.keepAliveInitialDelay);
    socket.connect(options);
  }
  socket._start();
  return socket;
};
