// http.Server, and what it shares with https.Server.
const EventEmitter = require("events");
const { checkInteger, checkType, outOfRange } = require("internal/errors");
const { Connection, settings } = require("internal/http/connection");
const { readUniqueNames } = require("internal/http/head");
const { IncomingMessage } = require("internal/http/incoming");
const { ServerResponse } = require("internal/http/response");
const { Server: NetServer } = require("internal/net/server");
const { defineMembers, extend } = require("internal/objects");

const checker = Symbol("checker"); // A server's timer.

function readSettings(server, options) {
  const number = (name, usual) => (options[name] === undefined ? usual : checkInteger(options[name], name));
  const flag = (name, usual) =>
    options[name] === undefined ? usual : checkType(options[name], `options.${name}`, "boolean");
  server[settings] = {
    IncomingMessage: options.IncomingMessage || IncomingMessage,
    ServerResponse: options.ServerResponse || ServerResponse,
    connections: new Set(),
  };
  server._uniqueNames = readUniqueNames(options.uniqueHeaders);
  server.maxHeaderSize = number("maxHeaderSize");
  server.insecureHTTPParser = flag("insecureHTTPParser");
  server.requestTimeout = number("requestTimeout", 300_000);
  server.headersTimeout = number("headersTimeout", Math.min(60_000, server.requestTimeout));
  if (server.requestTimeout > 0 && server.headersTimeout > server.requestTimeout) {
    throw outOfRange("headersTimeout", "<= requestTimeout", server.headersTimeout);
  }
  server.keepAliveTimeout = number("keepAliveTimeout", 5000);
  server.connectionsCheckingInterval = number("connectionsCheckingInterval", 30_000);
  server.requireHostHeader = flag("requireHostHeader", true);
  server.joinDuplicateHeaders = flag("joinDuplicateHeaders");
  server.rejectNonStandardBodyWrites = flag("rejectNonStandardBodyWrites", false);
  server.httpAllowHalfOpen = false;
  server.timeout = 0;
  server.maxHeadersCount = null;
  server.maxRequestsPerSocket = 0;
}

function serveConnection(socket) {
  return void new Connection(this, socket);
}

// One timer looks for all the requests that take too long to arrive.
function startChecking() {
  const state = this[settings];
  const check = () => {
    const now = binding.loopTime();
    for (const connection of state.connections) connection.checkDeadlines(now, this);
  };
  clearInterval(this[checker]);
  this[checker] = setInterval(check, this.connectionsCheckingInterval).unref();
}

function stopChecking() {
  clearInterval(this[checker]);
}

// `construct` makes it a server of `net` or of `tls`, which then announces connections with that event.
function initializeServer(server, options, listener, event, construct) {
  if (typeof options === "function") [options, listener] = [{}, options];
  options = checkType(options ?? {}, "options", "object");
  readSettings(server, options);
  construct(options);
  if (listener) server.on("request", listener);
  server.on(event, serveConnection).on("listening", startChecking).on("close", stopChecking);
}

function extendServer(Class, Parent) {
  extend(Class, Parent, {
    close(callback) {
      this.closeIdleConnections();
      return Parent.prototype.close.call(this, callback);
    },
    closeAllConnections() {
      for (const { socket } of this[settings].connections) socket.destroy();
    },
    closeIdleConnections() {
      for (const connection of this[settings].connections) {
        if (connection.isIdle)
          connection.socket[
            connection.socket.writableLength > 0 && connection.socket.destroySoon ? "destroySoon" : "destroy"
          ]();
      }
    },
    setTimeout(milliseconds, callback) {
      this.timeout = milliseconds;
      if (callback) this.on("timeout", callback);
      return this;
    },
  });
  defineMembers(Class.prototype, {
    [EventEmitter.captureRejectionSymbol](error, event, ...values) {
      if (event !== "request")
        return Parent.prototype[EventEmitter.captureRejectionSymbol].call(this, error, event, ...values);
      const [, response] = values;
      if (response.headersSent || response.writableEnded) return response.destroy();
      for (const name of response.getHeaderNames()) response.removeHeader(name);
      response.statusCode = 500;
      return response.end("Internal Server Error");
    },
  });
}

function Server(options, listener) {
  if (!(this instanceof Server)) return new Server(options, listener);
  initializeServer(
    this,
    options,
    listener,
    "connection",
    ({ noDelay, keepAlive, keepAliveInitialDelay, highWaterMark }) =>
      NetServer.call(this, {
        allowHalfOpen: true,
        noDelay: noDelay ?? true,
        keepAlive,
        keepAliveInitialDelay,
        highWaterMark,
      }),
  );
}
extendServer(Server, NetServer);

module.exports = { checker, extendServer, initializeServer, serveConnection, Server };
