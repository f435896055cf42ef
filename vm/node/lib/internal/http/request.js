// ClientRequest.
const { Buffer } = require("buffer");
const { channel } = require("diagnostics_channel");
const { checkInteger, checkType, coded, invalidType } = require("internal/errors");
const agents = require("internal/http/agent");
const { Exchange, reportFailure } = require("internal/http/exchange");
const { checkName, headersSent } = require("internal/http/fields");
const { readUniqueNames, uniqueNames } = require("internal/http/head");
const { announceClose, failure, OutgoingMessage } = require("internal/http/outgoing");
const { resetError } = require("internal/net/addresses");
const { checkDuration } = require("internal/net/idle_timer");
const { extend, once } = require("internal/objects");
const { startMeasure } = require("internal/performance/watched");

const USUALLY_EMPTY = ["GET", "HEAD", "DELETE", "OPTIONS", "TRACE", "CONNECT"];
const FORBIDDEN_IN_PATH = /[^\x21-\xff]/;
const requestStarts = channel("http.client.request.start");
const exchange = Symbol("exchange");

const isUrl = value => Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);

// A URL, options, or both; and then a callback.
function readRequestArguments(values) {
  const [first] = values;
  const hasUrl = typeof first === "string" || isUrl(first);
  const fromUrl = hasUrl && require("url").urlToHttpOptions(typeof first === "string" ? new URL(first) : first);
  const [given, callback] = values.slice(hasUrl ? 1 : 0);
  return typeof given === "function" ? [{ __proto__: null, ...fromUrl }, given] : [{ __proto__: null, ...fromUrl, ...given }, callback];
}

function chooseAgent({ agent, createConnection }, usual) {
  if (agent === false) return new usual.constructor();
  if (agent === null || agent === undefined) return typeof createConnection === "function" ? undefined : usual;
  if (typeof agent.addRequest === "function") return agent;
  throw invalidType("options.agent", "one of Agent-like Object, undefined, or false", agent);
}

function readHost(options, name) {
  const host = options[name];
  if (host === null || host === undefined || typeof host === "string") return host;
  throw invalidType(`options.${name}`, "of type string or one of undefined or null", host);
}

function checkPath(path) {
  if (!FORBIDDEN_IN_PATH.test(path)) return path;
  throw coded(TypeError, "ERR_UNESCAPED_CHARACTERS", "Request path contains unescaped characters");
}

function readMethod(method) {
  if (method !== null && method !== undefined) checkType(method, "options.method", "string");
  return method ? checkName(method, "Method").toUpperCase() : "GET";
}

function storeHead(request, fields) {
  if (request._header) throw headersSent("render");
  request._storeHeader(`${readMethod(request.method)} ${checkPath(`${request.path}`)} HTTP/1.1\r\n`, fields);
}

function setFirstHeaders(request, { headers, host, port, auth, setHost = true }, usualPort) {
  if (Array.isArray(headers)) return storeHead(request, headers);
  for (const name of Object.keys(headers ?? {})) request.setHeader(name, headers[name]);
  if (setHost && !request.getHeader("host")) {
    const name = /^[^[].*:.*:|^::/.test(host) ? `[${host}]` : host;
    request.setHeader("Host", Number(port) === usualPort ? name : `${name}:${port}`);
  }
  if (auth && !request.getHeader("authorization")) request.setHeader("Authorization", `Basic ${Buffer.from(auth).toString("base64")}`);
  if (request.getHeader("expect")) storeHead(request);
}

function connectAlone(request, options) {
  const finish = once((error, socket) => (error ? process.nextTick(reportFailure, request, error) : request.onSocket(socket)));
  try {
    const socket = options.createConnection({ ...options, path: options.socketPath }, finish);
    if (socket) finish(null, socket);
  } catch (error) {
    finish(error);
  }
}

function ClientRequest(...values) {
  const [{ signal, ...options }, callback] = readRequestArguments(values);
  Object.setPrototypeOf(options, null);
  OutgoingMessage.call(this, options);
  const usualAgent = options._defaultAgent || agents.globalAgent;
  const agent = (this.agent = chooseAgent(options, usualAgent));
  this.path = checkPath(options.path ? String(options.path) : "/");
  this.protocol = options.protocol || usualAgent.protocol;
  const expected = agent?.protocol || usualAgent.protocol;
  if (this.protocol !== expected) throw coded(TypeError, "ERR_INVALID_PROTOCOL", `Protocol "${this.protocol}" not supported. Expected "${expected}"`);
  const usualPort = options.defaultPort || agent?.defaultPort;
  options.port ||= usualPort || 80;
  this.host = options.host = readHost(options, "hostname") || readHost(options, "host") || "localhost";
  this.method = readMethod(options.method);
  this.socketPath = options.socketPath;
  if (options.timeout !== undefined) this.timeout = checkDuration(options.timeout, "timeout");
  this.maxHeaderSize = options.maxHeaderSize === undefined ? undefined : checkInteger(options.maxHeaderSize, "maxHeaderSize");
  for (const name of ["insecureHTTPParser", "joinDuplicateHeaders"]) {
    this[name] = options[name] === undefined ? undefined : checkType(options[name], `options.${name}`, "boolean");
  }
  this.useChunkedEncodingByDefault = !USUALLY_EMPTY.includes(this.method);
  this.shouldKeepAlive = Boolean(agent && (agent.keepAlive || Number.isFinite(agent.maxSockets)));
  this._last = !this.shouldKeepAlive;
  this._watchesTime = this.timeout !== undefined || Boolean(agent?.options?.timeout);
  this._endMeasure = undefined;
  this.res = this.parser = this.maxHeadersCount = this[exchange] = null;
  this.aborted = this.upgradeOrConnect = this.reusedSocket = false;
  this[uniqueNames] = readUniqueNames(options.uniqueHeaders);
  if (signal) require("internal/stream/life_cycle").addAbortSignal(signal, this);
  if (callback) this.once("response", callback);
  setFirstHeaders(this, options, usualPort);
  if (agent) agent.addRequest(this, options);
  else connectAlone(this, options);
}

// For a request that was destroyed before it had a socket, or for which none could be made.
function giveUp(request, socket, error) {
  request.destroyed = true;
  const report = () => {
    const cause = error || request[failure] || (!request.aborted && resetError("socket hang up"));
    if (cause) reportFailure(request, cause);
    announceClose(request);
  };
  if (socket && !error && request.agent && !socket.destroyed) socket.emit("free");
  else socket?.on("error", () => {}).destroy();
  report();
}

function useSocket(request, socket, error) {
  if (request.destroyed || error) return giveUp(request, socket, error);
  request[exchange] = new Exchange(request, socket);
  if (request._watchesTime) request[exchange].watchTime();
  request.emit("socket", socket);
  request._flush();
}

function whenConnected(request, action) {
  const withSocket = socket => (socket.connecting ? socket.once("connect", () => action(socket)) : action(socket));
  if (request.socket) withSocket(request.socket);
  else request.once("socket", withSocket);
}

extend(ClientRequest, OutgoingMessage, {
  onSocket(socket, error) {
    // Until the request listens, an error of the socket's must not go unheard.
    let early;
    const note = cause => (early = cause);
    socket?.on("error", note);
    process.nextTick(() => {
      socket?.removeListener("error", note);
      useSocket(this, socket, error ?? early);
    });
  },

  abort() {
    if (!this.aborted) process.nextTick(() => this.emit("abort"));
    this.aborted = true;
    this.destroy();
  },

  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[failure] = error;
    this.res?._dump();
    this.socket?.destroy(error);
    return this;
  },

  setTimeout(milliseconds, callback) {
    if (this.res?.readableEnded) return this;
    const duration = checkDuration(milliseconds, "msecs");
    this._watchesTime = true;
    this[exchange]?.watchTime();
    if (callback) this.once("timeout", callback);
    whenConnected(this, socket => socket.setTimeout(duration));
    return this;
  },
  clearTimeout(callback) {
    this.setTimeout(0, callback);
  },
  setNoDelay(isOn) {
    whenConnected(this, socket => socket.setNoDelay(isOn));
  },
  setSocketKeepAlive(isOn, milliseconds) {
    whenConnected(this, socket => socket.setKeepAlive(isOn, milliseconds));
  },

  _implicitHeader() {
    storeHead(this);
  },

  _finish() {
    OutgoingMessage.prototype._finish.call(this);
    if (requestStarts.hasSubscribers) requestStarts.publish({ request: this });
    const endMeasure = startMeasure("http", "HttpClient");
    if (endMeasure === undefined) return;
    const req = { method: this.method, url: `${this.protocol}//${this.host}${this.path}`, headers: this.getHeaders() };
    this._endMeasure = ({ statusCode, statusMessage, headers }) => endMeasure({ req, res: { statusCode, statusMessage, headers } });
  },
});

module.exports = { ClientRequest, readRequestArguments };
