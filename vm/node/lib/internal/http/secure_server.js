// https.Server.
const { extendServer, initializeServer } = require("internal/http/server");
const { Server: TlsServer } = require("internal/tls/server");

function reportHandshake(error, socket) {
  if (!this.emit("clientError", error, socket)) socket.destroy(error);
}

function Server(options, listener) {
  if (!(this instanceof Server)) return new Server(options, listener);
  initializeServer(this, options, listener, "secureConnection", given => {
    const ALPNProtocols = given.ALPNProtocols ?? (given.ALPNCallback ? undefined : ["http/1.1"]);
    TlsServer.call(this, { noDelay: true, ...given, ALPNProtocols });
  });
  this.on("tlsClientError", reportHandshake);
}
extendServer(Server, TlsServer);

module.exports = { Server };
