// UDP.
const { Buffer } = require("buffer");
const { channel } = require("diagnostics_channel");
const EventEmitter = require("events");
const { errno } = require("internal/constants");
const { checkNumber, checkSignal, checkType, checkUint32, coded, missingArguments } = require("internal/errors");
const { addressOf, checkedCall, checkPort, placeError } = require("internal/net/addresses");
const network = require("internal/net/binding");
const { alreadyConnected, readMessage } = require("internal/net/datagram_message");
const { extend } = require("internal/objects");
const { callError } = require("internal/system");

const inner = Symbol("inner");
const newSockets = channel("udp.socket");
const FAMILIES = {
  __proto__: null,
  udp4: { number: 4, any: "0.0.0.0", loopback: "127.0.0.1" },
  udp6: { number: 6, any: "::", loopback: "::1" },
};

const notConnected = () => coded(Error, "ERR_SOCKET_DGRAM_NOT_CONNECTED", "Not connected");

function Socket(type, listener) {
  EventEmitter.call(this);
  const options = typeof type === "object" && type !== null ? type : { type };
  const family = typeof options.type === "string" && FAMILIES[options.type];
  if (options.lookup !== undefined) checkType(options.lookup, "lookup", "function");
  if (!family) throw coded(TypeError, "ERR_SOCKET_BAD_TYPE", "Bad socket type specified. Valid types are: udp4, udp6");
  for (const name of ["recvBufferSize", "sendBufferSize"])
    if (options[name]) checkUint32(options[name], `options.${name}`);
  const signal = checkSignal(options.signal);
  this.type = options.type;
  const outcome = network.createDatagrams((...event) => receive(this, ...event));
  this[inner] = {
    id: checkedCall(outcome, "socket"), // 0 once it is closed.
    family,
    options: { ...options },
    bindState: "none", // Each of these two goes on to "waiting", and then to "done".
    connectState: "none",
    postponed: null, // What is to be done once it is bound.
    lateClose: null, // The one of those actions that closes it, if there is one.
    unsent: [], // Messages that wait for room in the system.
  };
  if (typeof listener === "function") this.on("message", listener);
  const close = () => this[inner].id !== 0 && this.close();
  if (signal?.aborted) close();
  else if (signal) this.once("close", EventEmitter.addAbortListener(signal, close)[Symbol.dispose]);
  if (newSockets.hasSubscribers) newSockets.publish({ socket: this });
}

// The binding calls this with a message, with an errno, or with null and the status of a send that had to wait.
function receive(socket, bytes, host, port) {
  if (bytes === null) return socket[inner].unsent.shift().report(host);
  if (typeof bytes === "number") return void socket.emit("error", callError(bytes, "recvmsg"));
  const sender = { address: host, family: host.includes(":") ? "IPv6" : "IPv4", port, size: bytes.byteLength };
  socket.emit("message", Buffer.from(bytes), sender);
}

function idOf(socket) {
  if (socket[inner].id === 0) throw coded(Error, "ERR_SOCKET_DGRAM_NOT_RUNNING", "Not running");
  return socket[inner].id;
}

// If the socket is closed meanwhile, the callback is not called.
function lookUp(socket, host, callback) {
  const state = socket[inner];
  const lookup = state.options.lookup ?? require("dns").lookup;
  lookup(
    host || state.family.loopback,
    state.family.number,
    (error, address) => state.id !== 0 && callback(error, address),
  );
}

function startListening(socket) {
  const state = socket[inner];
  network.receiveDatagrams(state.id);
  state.bindState = "done";
  if (state.options.recvBufferSize) socket.setRecvBufferSize(state.options.recvBufferSize);
  if (state.options.sendBufferSize) socket.setSendBufferSize(state.options.sendBufferSize);
  socket.emit("listening");
  const { postponed } = state;
  state.postponed = null;
  for (const action of postponed ?? []) if (state.id !== 0) action();
}

// The actions that waited for the socket to be bound are dropped, except that a `close` still happens.
function failToBind(socket, error) {
  const state = socket[inner];
  const closes = state.postponed?.includes(state.lateClose);
  state.bindState = state.connectState = "none";
  state.postponed = null;
  if (closes) state.lateClose();
  socket.emit("error", error);
}

function whenBound(socket, action) {
  const state = socket[inner];
  if (state.bindState === "none") socket.bind({ port: 0, exclusive: true }, null);
  if (state.bindState === "done") action();
  else (state.postponed ??= []).push(action);
}

function transmit(socket, address, { bytes, port, host, callback }) {
  const report = status =>
    status < 0 ? callback?.(placeError(status, "send", host, port)) : callback?.(null, bytes.length);
  const outcome = network.sendDatagram(socket[inner].id, bytes, address, port);
  if (outcome === 0) socket[inner].unsent.push({ size: bytes.length, report });
  else if (callback) process.nextTick(report, outcome);
}

function bufferSize(socket, isForReceiving, size) {
  if (size >>> 0 !== size)
    throw coded(TypeError, "ERR_SOCKET_BAD_BUFFER_SIZE", "Buffer size must be a positive integer");
  const outcome = network.datagramBufferSize(socket[inner].id, isForReceiving, size);
  if (outcome >= 0) return outcome;
  const syscall = `uv_${isForReceiving ? "recv" : "send"}_buffer_size`;
  const info = { errno: outcome, code: binding.errorName(outcome), message: binding.errorText(outcome), syscall };
  const message = `Could not get or set buffer size: ${syscall} returned ${info.code} (${info.message})`;
  throw coded(Error, "ERR_SOCKET_BUFFER_SIZE", message, { name: "SystemError", info, errno: outcome, syscall });
}

function setMembership(socket, syscall, group, local, source) {
  const outcome = network.setMembership(idOf(socket), syscall.startsWith("add"), `${group}`, local, source);
  checkedCall(outcome, syscall);
}

function placeOf(socket, isOfPeer) {
  const found = addressOf(idOf(socket), isOfPeer);
  return typeof found === "number" ? checkedCall(found, isOfPeer ? "getpeername" : "getsockname") : found;
}

const methods = {
  bind(...values) {
    const state = this[inner];
    idOf(this);
    if (state.bindState !== "none") throw coded(Error, "ERR_SOCKET_ALREADY_BOUND", "Socket is already bound");
    const callback = typeof values.at(-1) === "function" ? values.pop() : null;
    const { port, address, fd } =
      typeof values[0] === "object" && values[0] !== null ? values[0] : { port: values[0], address: values[1] };
    const number = checkPort(port || 0);
    if (callback) {
      const forget = () => this.off("listening", run).off(EventEmitter.errorMonitor, forget);
      const run = () => callback.call(forget());
      this.on("listening", run).on(EventEmitter.errorMonitor, forget);
    }
    if (Number.isInteger(fd) && fd > 0) {
      checkedCall(network.openDatagrams(state.id, fd), "open");
      startListening(this);
      return this;
    }
    state.bindState = "waiting";
    lookUp(this, address || state.family.any, (error, host) => {
      const failure = error
        ? 0
        : network.bindDatagrams(state.id, host, number, state.options.reuseAddr, state.options.ipv6Only);
      if (error || failure < 0) failToBind(this, error || placeError(failure, "bind", host, number));
      else startListening(this);
    });
    return this;
  },

  connect(port, host = "", callback = undefined) {
    const state = this[inner];
    const number = checkPort(port, "Port", false);
    if (typeof host === "function") [host, callback] = ["", host];
    checkType(host, "address", "string");
    if (state.connectState !== "none") throw alreadyConnected();
    state.connectState = "waiting";
    if (callback) this.once("connect", callback);
    const finish = (error, address) => {
      const failure = error ? 0 : network.connectDatagrams(state.id, address, number);
      if (failure < 0) error = placeError(failure, "connect", host, number);
      state.connectState = error ? "none" : "done";
      process.nextTick(() => {
        if (!error) return this.emit("connect");
        return callback ? callback.call(this.off("connect", callback), error) : this.emit("error", error);
      });
    };
    whenBound(this, () => lookUp(this, host, finish));
  },

  disconnect() {
    if (this[inner].connectState !== "done") throw notConnected();
    checkedCall(network.connectDatagrams(this[inner].id, "", 0), "connect");
    this[inner].connectState = "none";
  },

  send(data, ...rest) {
    const isConnected = this[inner].connectState === "done";
    const message = readMessage(isConnected, data, rest);
    idOf(this);
    const sendTo = (error, address) => {
      if (!error) transmit(this, address, message);
      else process.nextTick(() => (message.callback ? message.callback(error) : this.emit("error", error)));
    };
    whenBound(this, () => (isConnected ? sendTo(null, "") : lookUp(this, message.host, sendTo)));
  },

  sendto(data, offset, length, port, host, callback) {
    for (const [name, value] of Object.entries({ offset, length, port })) checkNumber(value, name);
    this.send(data, offset, length, port, checkType(host, "address", "string"), callback);
  },

  close(callback) {
    const state = this[inner];
    if (typeof callback === "function") this.on("close", callback);
    if (state.postponed !== null) {
      state.postponed.push((state.lateClose ??= () => this.close()));
      return this;
    }
    binding.cancel(idOf(this));
    state.id = 0;
    for (const { report } of state.unsent.splice(0)) process.nextTick(report, -errno.ECANCELED);
    process.nextTick(() => this.emit("close"));
    return this;
  },
  async [Symbol.asyncDispose]() {
    if (this[inner].id !== 0) await new Promise(resolve => this.close(resolve));
  },

  address() {
    return placeOf(this, false);
  },
  remoteAddress() {
    if (idOf(this) && this[inner].connectState !== "done") throw notConnected();
    return placeOf(this, true);
  },

  setBroadcast(isOn) {
    checkedCall(network.setBroadcast(this[inner].id, isOn ? 1 : 0), "setBroadcast");
  },
  setMulticastLoopback(isOn) {
    checkedCall(network.setMulticastLoopback(this[inner].id, isOn ? 1 : 0), "setMulticastLoopback");
    return isOn;
  },
  setMulticastInterface(address) {
    const id = idOf(this);
    checkedCall(
      network.setMulticastInterface(id, checkType(address, "interfaceAddress", "string")),
      "setMulticastInterface",
    );
  },

  getSendQueueSize() {
    return this[inner].unsent.reduce((total, { size }) => total + size, 0);
  },
  getSendQueueCount() {
    return this[inner].unsent.length;
  },

  ref() {
    binding.setKeepsAlive(this[inner].id, true);
    return this;
  },
  unref() {
    binding.setKeepsAlive(this[inner].id, false);
    return this;
  },
};

for (const name of ["setTTL", "setMulticastTTL"]) {
  methods[name] = function (hops) {
    checkedCall(network[name](this[inner].id, checkNumber(hops, "ttl") | 0), name);
    return hops;
  };
}
for (const side of ["Recv", "Send"]) {
  methods[`get${side}BufferSize`] = function () {
    return bufferSize(this, side === "Recv", 0);
  };
  methods[`set${side}BufferSize`] = function (size) {
    bufferSize(this, side === "Recv", size);
  };
}
for (const verb of ["add", "drop"]) {
  methods[`${verb}Membership`] = function (group, local) {
    if (idOf(this) && !group) throw missingArguments("multicastAddress");
    setMembership(this, `${verb}Membership`, group, local);
  };
  methods[`${verb}SourceSpecificMembership`] = function (source, group, local) {
    idOf(this);
    checkType(source, "sourceAddress", "string");
    setMembership(this, `${verb}SourceSpecificMembership`, checkType(group, "groupAddress", "string"), local, source);
  };
}
extend(Socket, EventEmitter, methods);

// `child.send` takes the descriptor from here, to pass the socket to another process.
Object.defineProperty(Socket.prototype, "_handle", {
  get() {
    const { id } = this[inner];
    return id === 0 ? null : { fd: binding.setHandleCallback(id, (...event) => receive(this, ...event)) };
  },
  configurable: true,
});

module.exports = { createSocket: (type, listener) => new Socket(type, listener), Socket };
