// net.Server.
const { channel } = require("diagnostics_channel");
const EventEmitter = require("events");
const { errno } = require("internal/constants");
const { checkNumber, checkSignal, checkType, coded, invalidValue } = require("internal/errors");
const { checkPort, isIP, isPath, listenError, readPlace } = require("internal/net/addresses");
const network = require("internal/net/binding");
const { StreamHandle } = require("internal/net/handle");
const { inner, Socket } = require("internal/net/socket");
const { extend } = require("internal/objects");
const { callError } = require("internal/system");

const USUAL_BACKLOG = 511;
const newSockets = channel("net.server.socket");
const attempt = Symbol("attempt"); // The `listen` that waits for a lookup, unless the server has been closed since.
const ownedFile = Symbol("ownedFile");

function Server(options, listener) {
  if (!(this instanceof Server)) return new Server(options, listener);
  EventEmitter.call(this);
  if (typeof options === "function") [options, listener] = [{}, options];
  options = checkType(options ?? {}, "options", "object");
  if (typeof listener === "function") this.on("connection", listener);
  const { keepAliveInitialDelay = 0, highWaterMark } = options;
  const usualMark = require("internal/stream/state").getDefaultHighWaterMark(false);
  this._connections = 0;
  this._handle = null;
  this._workers = []; // Child processes that have been sent its connections.
  this._unref = false;
  this.allowHalfOpen = options.allowHalfOpen || false;
  this.pauseOnConnect = Boolean(options.pauseOnConnect);
  this.noDelay = Boolean(options.noDelay);
  this.keepAlive = Boolean(options.keepAlive);
  this.keepAliveInitialDelay = Math.trunc(Math.max(checkNumber(keepAliveInitialDelay, "options.keepAliveInitialDelay"), 0) / 1000);
  this.highWaterMark = highWaterMark === undefined || checkNumber(highWaterMark, "options.highWaterMark") < 0 ? usualMark : highWaterMark;
  if (options.blockList) this.blockList = options.blockList;
}

function describeEnds(handle) {
  const [local, remote] = [handle.address(false), handle.address(true)];
  if (!local) return undefined;
  return {
    __proto__: null,
    localAddress: local.address, localPort: local.port, localFamily: local.family,
    remoteAddress: remote?.address, remotePort: remote?.port, remoteFamily: remote?.family,
  };
}

function accept(server, failure, handle) {
  if (failure < 0) return void server.emit("error", callError(failure, "accept"));
  if (server._connections >= (server.maxConnections ?? Infinity)) {
    const ends = describeEnds(handle);
    handle.close();
    return void server.emit("drop", ...(ends ? [ends] : []));
  }
  const peer = server.blockList && handle.address(true);
  if (peer && server.blockList.check(peer.address, peer.family)) return handle.close();
  const { allowHalfOpen, pauseOnConnect: pauseOnCreate, highWaterMark } = server;
  const socket = new Socket({ handle, allowHalfOpen, pauseOnCreate, highWaterMark });
  if (server.noDelay) socket.setNoDelay(true);
  if (server.keepAlive) socket.setKeepAlive(true, server.keepAliveInitialDelay * 1000);
  server._connections++;
  socket.server = socket._server = server;
  server.emit("connection", socket);
  if (newSockets.hasSubscribers) newSockets.publish({ socket });
}

// A handle, or a negative errno.
function bind(family, address, port, { ipv6Only, reusePort }) {
  const handle = new StreamHandle();
  if (family !== 0) handle.setOption("reuseAddress", 1);
  if (family === 6) handle.setOption("ipv6Only", ipv6Only ? 1 : 0);
  if (reusePort) handle.setOption("reusePort", 1);
  const failure = handle.open(family) || network.bindSocket(handle.id, address, port);
  if (failure < 0) handle.abandon();
  return failure < 0 ? failure : handle;
}

// `handle` may be a negative errno. The address and the port are for an error.
function start(server, handle, backlog, address, port) {
  const failure = typeof handle === "number" ? handle : network.listenOnSocket(handle.id, backlog || USUAL_BACKLOG);
  if (failure < 0) {
    handle.abandon?.();
    process.nextTick(() => server.emit("error", listenError(failure, address, port)));
    return;
  }
  server._handle = handle;
  handle.onconnection = (status, client) => accept(server, status, client);
  if (server._unref) handle.unref();
  process.nextTick(() => server._handle === handle && server.emit("listening"));
}

function listenOnAddress(server, address, port, backlog, options) {
  const family = isIP(address);
  server._connectionKey = `${family}:${address}:${port}`;
  const handle = bind(family, address, port, options);
  const lacksIPv6 = handle === -errno.EAFNOSUPPORT || handle === -errno.EADDRNOTAVAIL;
  if (lacksIPv6 && !options.host && family === 6) listenOnAddress(server, "0.0.0.0", port, backlog, options);
  else start(server, handle, backlog, address, port);
}

function listenOnHost(server, port, backlog, options) {
  const mine = (server[attempt] = {});
  require("dns").lookup(options.host, (error, address) => {
    if (server[attempt] !== mine) return;
    if (error) server.emit("error", error);
    else listenOnAddress(server, address, port, backlog, options);
  });
}

function listenOnPath(server, path, backlog, { readableAll, writableAll }) {
  const handle = bind(0, path, 0, {});
  server._pipeName = path;
  start(server, handle === -errno.ENOENT ? -errno.EACCES : handle, backlog, path, -1);
  if (!server._handle || path.startsWith("\0")) return;
  server[ownedFile] = require("path").resolve(path);
  const bits = (readableAll === true ? 0o444 : 0) | (writableAll === true ? 0o222 : 0);
  const fs = require("fs");
  if (bits !== 0) fs.chmodSync(path, fs.statSync(path).mode | bits);
}

function closeOnAbort(server, signal) {
  if (checkSignal(signal) === undefined) return;
  if (signal.aborted) process.nextTick(() => server.close());
  else server.once("close", EventEmitter.addAbortListener(signal, () => server.close())[Symbol.dispose]);
}

function announceIfDrained(server) {
  if (!server._handle && server._connections === 0 && server._workers.length === 0) process.nextTick(() => server.emit("close"));
}

extend(Server, EventEmitter, {
  listen(...values) {
    const [given, callback] = readPlace(values);
    if (this._handle) {
      throw coded(Error, "ERR_SERVER_ALREADY_LISTEN", "Listen method has been called more than once without closing.");
    }
    if (callback !== null) this.once("listening", callback);
    this[attempt] = null;
    const options = given._handle ?? given.handle ?? given;
    const backlog = options.backlog || [values[1], values[2]].map(value => Number(typeof value === "object" ? 0 : value)).find(value => value > 0);
    if (options instanceof StreamHandle) {
      start(this, options, backlog);
      return this;
    }
    closeOnAbort(this, options.signal);
    const wantsAnyPort = values.length === 0 || typeof values[0] === "function" || ("port" in options && (options.port ?? null) === null);
    const port = wantsAnyPort && !options.path ? 0 : options.port;
    if (typeof options.fd === "number" && options.fd >= 0) {
      start(this, StreamHandle.ofSocket(options.fd), backlog);
    } else if (typeof port === "number" || typeof port === "string") {
      if (options.host) listenOnHost(this, checkPort(port, "options.port"), backlog, options);
      else listenOnAddress(this, "::", checkPort(port, "options.port"), backlog, options);
    } else if (isPath(options.path)) {
      listenOnPath(this, options.path, backlog, options);
    } else {
      const hasPlace = "port" in options || "path" in options;
      throw invalidValue("options", options, hasPlace ? undefined : 'must have the property "port" or "path"');
    }
    return this;
  },

  address() {
    return this._handle?.address(false) ?? this._pipeName ?? null;
  },

  getConnections(callback) {
    if (this._workers.length === 0) process.nextTick(callback, null, this._connections);
    else require("internal/child_process/handles").countConnections(this, callback);
    return this;
  },

  close(callback) {
    const handle = this._handle;
    if (typeof callback === "function") {
      this.once("close", handle ? callback : () => callback(coded(Error, "ERR_SERVER_NOT_RUNNING", "Server is not running.")));
    }
    this[attempt] = this._handle = null;
    handle?.close();
    if (this[ownedFile]) require("fs").rmSync(this[ownedFile], { force: true });
    this[ownedFile] = undefined;
    if (this._workers.length > 0) require("internal/child_process/handles").awaitWorkers(this, () => announceIfDrained(this));
    else announceIfDrained(this);
    return this;
  },
  _forgetConnection() {
    this._connections--;
    announceIfDrained(this);
  },

  ref() {
    this._unref = false;
    this._handle?.ref();
    return this;
  },
  unref() {
    this._unref = true;
    this._handle?.unref();
    return this;
  },

  async [Symbol.asyncDispose]() {
    if (this._handle) await new Promise((resolve, reject) => this.close(error => (error ? reject(error) : resolve())));
  },
  [EventEmitter.captureRejectionSymbol](error, event, socket) {
    if (event === "connection" && socket[inner]) socket.destroy(error);
    else this.emit("error", error);
  },
});

Object.defineProperty(Server.prototype, "listening", {
  get() {
    return Boolean(this._handle);
  },
  enumerable: true,
  configurable: true,
});

module.exports = { Server };
