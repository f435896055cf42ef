// https.Agent. It shares a socket, or resumes a session, only between requests that would trust the same servers.
const { Agent: PlainAgent, GLOBAL_OPTIONS } = require("internal/http/agent");
const { extend } = require("internal/objects");

const NAMED_OPTIONS = `ca cert clientCertEngine ciphers key pfx rejectUnauthorized servername minVersion maxVersion
  secureProtocol crl honorCipherOrder ecdhCurve dhparam secureOptions sessionIdContext sigalgs
  privateKeyIdentifier privateKeyEngine`.split(/\s+/);

const numbers = new WeakMap(); // For options that have no text.
let lastNumber = 0;

function numberOf(object) {
  if (!numbers.has(object)) numbers.set(object, ++lastNumber);
  return numbers.get(object);
}

function textOf(value) {
  if (Array.isArray(value)) return value.map(textOf).join(",");
  return value?.pem || value?.buf ? `${value.pem ?? value.buf}` : `${value ?? ""}`;
}

function Agent(options) {
  if (!(this instanceof Agent)) return new Agent(options);
  PlainAgent.call(this, options);
  this.defaultPort = this.options.defaultPort || 443;
  this.protocol = this.options.protocol || "https:";
  this.maxCachedSessions = this.options.maxCachedSessions ?? 100;
  this._sessionCache = { map: { __proto__: null }, list: [] };
}

// `net.connect` may be given a port and a host too.
function readOptions(values) {
  const options = { ...values.find(value => typeof value === "object") };
  if (typeof values[0] === "number") options.port = values[0];
  if (typeof values[1] === "string") options.host = values[1];
  return options;
}

extend(Agent, PlainAgent, {
  createConnection(...values) {
    const options = readOptions(values);
    const key = options._agentKey;
    if (key) options.session ??= this._getSession(key);
    const socket = require("tls").connect(options);
    if (this.listenerCount("keylog") > 0) socket.on("keylog", line => this.emit("keylog", line, socket));
    if (!key) return socket;
    socket.on("session", session => this._cacheSession(key, session));
    socket.once("close", hadError => hadError && this._evictSession(key));
    return socket;
  },

  getName(options = {}) {
    const parts = NAMED_OPTIONS.map(name => {
      if (name === "servername" && options.servername === options.host) return "";
      return name === "sigalgs" && options.sigalgs ? JSON.stringify(options.sigalgs) : textOf(options[name]);
    });
    for (const object of [options.secureContext, options.checkServerIdentity]) {
      if (
        Object(object) === object &&
        object !== this.options.secureContext &&
        object !== this.options.checkServerIdentity
      )
        parts.push(numberOf(object));
    }
    if (options.allowPartialTrustChain) parts.push("partial");
    return [PlainAgent.prototype.getName.call(this, options), ...parts].join(":");
  },

  _getSession(key) {
    return this._sessionCache.map[key];
  },
  _cacheSession(key, session) {
    const { map, list } = this._sessionCache;
    if (this.maxCachedSessions === 0) return;
    if (!map[key] && list.push(key) > this.maxCachedSessions) delete map[list.shift()];
    map[key] = session;
  },
  _evictSession(key) {
    const { map, list } = this._sessionCache;
    if (map[key]) list.splice(list.indexOf(key), 1);
    delete map[key];
  },
});

module.exports = { Agent, globalAgent: new Agent(GLOBAL_OPTIONS) };
