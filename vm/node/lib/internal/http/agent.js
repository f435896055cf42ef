// Agent: the sockets that clients' requests share. `sockets`, `freeSockets` and `requests` each have a list for each
// place, under what `getName` calls it.
const EventEmitter = require("events");
const { checkNumber, checkOneOf, checkType } = require("internal/errors");
const { isIP } = require("internal/net/addresses");
const { extend, once } = require("internal/objects");

const HINT_MARGIN = 1000; // A socket is given up so long before the server has said that it will close it.
const waitingOptions = Symbol("waitingOptions");

function Agent(options) {
  if (!(this instanceof Agent)) return new Agent(options);
  EventEmitter.call(this);
  this.options = { __proto__: null, ...options, path: null }; // To `net`, a path would be that of a Unix socket.
  this.options.noDelay ??= true;
  const { keepAliveMsecs, keepAlive, maxSockets, maxFreeSockets, scheduling, maxTotalSockets } = this.options;
  this.defaultPort = this.options.defaultPort || 80;
  this.protocol = this.options.protocol || "http:";
  this.requests = { __proto__: null };
  this.sockets = { __proto__: null };
  this.freeSockets = { __proto__: null };
  this.keepAliveMsecs = keepAliveMsecs || 1000;
  this.keepAlive = keepAlive || false;
  this.maxSockets = maxSockets || Agent.defaultMaxSockets;
  this.maxFreeSockets = maxFreeSockets || 256;
  this.scheduling = checkOneOf(scheduling || "lifo", "scheduling", ["fifo", "lifo"]);
  this.maxTotalSockets = maxTotalSockets === undefined ? Infinity : checkNumber(maxTotalSockets, "maxTotalSockets", 1);
  this.totalSocketCount = 0;
  this.on("free", reuse);
}
Agent.defaultMaxSockets = Infinity;

function removeFrom(table, name, item) {
  const index = table[name]?.indexOf(item) ?? -1;
  if (index >= 0) table[name].splice(index, 1);
  if (table[name]?.length === 0) delete table[name];
}

function dropIdle() {
  this.destroy();
  this.emit("agentRemove");
}

function handOver(agent, request, socket) {
  request.onSocket(socket);
  if (request.timeout !== undefined && request.timeout !== (agent.options.timeout || 0)) socket.setTimeout(request.timeout);
}

function reuse(socket, options) {
  const name = this.getName(options);
  if (!socket.writable) return void socket.destroy();
  const next = this.requests[name]?.[0];
  if (next) {
    removeFrom(this.requests, name, next);
    return handOver(this, next, socket);
  }
  const freeCount = this.freeSockets[name]?.length ?? 0;
  const hasRoom = freeCount < this.maxFreeSockets && freeCount + (this.sockets[name]?.length ?? 0) <= this.maxSockets && this.totalSocketCount <= this.maxTotalSockets;
  const isAwaited = this.totalSocketCount >= this.maxTotalSockets && Object.keys(this.requests).length > 0;
  if (!this.keepAlive || !socket._httpMessage?.shouldKeepAlive || !hasRoom || isAwaited || !this.keepSocketAlive(socket)) return void socket.destroy();
  socket._httpMessage = null;
  removeFrom(this.sockets, name, socket);
  socket.once("error", dropIdle);
  (this.freeSockets[name] ??= []).push(socket);
}

function adopt(agent, socket, options) {
  const leave = () => {
    agent.totalSocketCount--;
    agent.removeSocket(socket, options);
  };
  const listeners = Object.entries({
    free: () => agent.emit("free", socket, options),
    close: leave,
    timeout: () => Object.values(agent.freeSockets).some(sockets => sockets.includes(socket)) && socket.destroy(),
    agentRemove() {
      for (const [event, listener] of listeners) socket.removeListener(event, listener);
      leave();
    },
  });
  for (const [event, listener] of listeners) socket.on(event, listener);
  agent.totalSocketCount++;
}

// The name that TLS asks for. An address is none.
function serverNameOf(request, host) {
  const field = request.getHeader("host");
  if (field) host = /^\[(.*)\]/.exec(checkType(field, "options.headers.host", "string"))?.[1] ?? field.split(":", 1)[0];
  return isIP(host) ? "" : host;
}

function completeOptions(agent, request, given) {
  const options = { __proto__: null, ...given, ...agent.options };
  if (options.socketPath) options.path = options.socketPath;
  if (!options.servername && options.servername !== "") options.servername = serverNameOf(request, options.host);
  return options;
}

extend(Agent, EventEmitter, {
  createConnection(...values) {
    return require("net").createConnection(...values);
  },

  getName({ host, port, localAddress, family, socketPath } = {}) {
    const name = `${host || "localhost"}:${port || ""}:${localAddress || ""}`;
    return `${name}${family === 4 || family === 6 ? `:${family}` : ""}${socketPath ? `:${socketPath}` : ""}`;
  },

  addRequest(request, given, port, localAddress) {
    const options = completeOptions(this, request, typeof given === "string" ? { host: given, port, localAddress } : given);
    const name = this.getName(options);
    const busy = (this.sockets[name] ??= []);
    const free = this.freeSockets[name] ?? [];
    let socket;
    do socket = this.scheduling === "fifo" ? free.shift() : free.pop();
    while (socket?.destroyed);
    if (free.length === 0) delete this.freeSockets[name];
    if (socket) {
      this.reuseSocket(socket, request);
      handOver(this, request, socket);
      busy.push(socket);
    } else if (busy.length < this.maxSockets && this.totalSocketCount < this.maxTotalSockets) {
      this.createSocket(request, options, (error, made) => (error ? request.onSocket(made, error) : handOver(this, request, made)));
    } else {
      request[waitingOptions] = options;
      (this.requests[name] ??= []).push(request);
      // A free socket to another place must not keep this request waiting.
      if (busy.length < this.maxSockets) Object.values(this.freeSockets)[0]?.[0].destroy();
    }
  },

  createSocket(request, given, callback) {
    const options = completeOptions(this, request, given);
    const name = (options._agentKey = this.getName(options));
    options.encoding = null;
    if (this.keepAlive) Object.assign(options, { keepAlive: this.keepAlive, keepAliveInitialDelay: this.keepAliveMsecs });
    const finish = once((error, socket) => {
      if (error) return callback(error);
      (this.sockets[name] ??= []).push(socket);
      adopt(this, socket, options);
      return callback(null, socket);
    });
    const socket = this.createConnection(options, finish);
    if (socket) finish(null, socket);
  },

  // Its place goes to a request that waits, best to one for the same server.
  removeSocket(socket, options) {
    const name = this.getName(options);
    removeFrom(this.sockets, name, socket);
    if (!socket.writable) removeFrom(this.freeSockets, name, socket);
    const place = this.requests[name] ? name : Object.keys(this.requests).find(other => !(this.sockets[other]?.length > 0));
    const request = this.requests[place]?.[0];
    if (!request) return;
    this.createSocket(request, request[waitingOptions] ?? options, (error, made) => {
      if (!error) return made.emit("free");
      removeFrom(this.requests, place, request);
      return request.onSocket(made, error);
    });
  },

  keepSocketAlive(socket) {
    socket.setKeepAlive(true, this.keepAliveMsecs);
    socket.unref();
    let timeout = this.options.timeout || 0;
    const hint = /^timeout=(\d+)/.exec(socket._httpMessage?.res?.headers["keep-alive"])?.[1];
    if (hint !== undefined) {
      const allowed = hint * 1000 - HINT_MARGIN;
      if (allowed <= 0) return false;
      timeout = Math.min(timeout, allowed);
    }
    if (socket.timeout !== timeout) socket.setTimeout(timeout);
    return true;
  },

  reuseSocket(socket, request) {
    socket.removeListener("error", dropIdle);
    request.reusedSocket = true;
    socket.ref();
  },

  destroy() {
    for (const socket of [this.freeSockets, this.sockets].flatMap(Object.values).flat()) socket.destroy();
  },
});

const GLOBAL_OPTIONS = { keepAlive: true, scheduling: "lifo", timeout: 5000 };

module.exports = { Agent, GLOBAL_OPTIONS, globalAgent: new Agent(GLOBAL_OPTIONS) };
