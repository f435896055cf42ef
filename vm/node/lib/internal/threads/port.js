// MessageChannel and MessagePort.
const { coded, invalidThis, missingArguments, unsupported } = require("internal/errors");
const { NodeEventTarget } = require("internal/events/node_target");
const { defineHandler, emitValue, Event, registryOf } = require("internal/events/target");
const { customInspect, extend } = require("internal/objects");
const { Endpoint } = require("internal/threads/endpoint");
const { endpoints } = require("internal/threads/messages");
const { isObject } = require("internal/web_interface");

const receivers = new WeakMap(); // The endpoints of what is no port, but can be asked for a message.

function endpointOf(port) {
  if (!endpoints.has(port)) throw invalidThis("MessagePort");
  return endpoints.get(port);
}

// Undefined if it is no iterable.
function listOf(items) {
  if (!isObject(items) || typeof items[Symbol.iterator] !== "function") return undefined;
  const iterator = items[Symbol.iterator]();
  return typeof iterator?.next === "function" ? [...{ [Symbol.iterator]: () => iterator }] : undefined;
}

function toTransferList(argument) {
  if (argument === undefined || argument === null) return undefined;
  const complain = name => coded(TypeError, "ERR_INVALID_ARG_TYPE", `Optional ${name} argument must be an iterable`);
  if (!isObject(argument)) throw complain("transferList");
  const transfer = listOf(argument) ?? argument.transfer;
  if (transfer === undefined) return undefined;
  const list = listOf(transfer);
  if (!list) throw complain("options.transfer");
  return list;
}

function emitMessage(target, type, data, ports = []) {
  emitValue(target, type, data, () => new (require("internal/events/message").MessageEvent)(type, { data, ports }));
}

function MessagePort() {
  throw coded(TypeError, "ERR_CONSTRUCT_CALL_INVALID", "Illegal constructor");
}

extend(MessagePort, NodeEventTarget, {
  postMessage(value, transfers = undefined) {
    if (arguments.length === 0) throw missingArguments("message");
    endpointOf(this).send(value, toTransferList(transfers));
  },
  start() {
    endpointOf(this).start();
  },
  close(callback = undefined) {
    if (typeof callback === "function") this.once("close", callback);
    endpointOf(this).keepLastMessages();
    endpointOf(this).close();
  },
  ref() {
    endpointOf(this).setKeepsAlive(true);
  },
  unref() {
    endpointOf(this).setKeepsAlive(false);
  },
  hasRef() {
    return endpointOf(this).keepsAlive;
  },
});
for (const type of ["message", "messageerror"]) defineHandler(MessagePort.prototype, type);
Object.defineProperties(MessagePort.prototype, {
  [Symbol.toStringTag]: { value: "MessagePort", configurable: true },
  [customInspect]: {
    value(depth, options, inspect) {
      if (!endpoints.has(this)) return this;
      const { isClosed, keepsAlive } = endpointOf(this);
      return `MessagePort ${inspect(isClosed ? { active: false } : { active: true, refed: keepsAlive }, options)}`;
    },
    writable: true,
    configurable: true,
  },
});

// It takes messages, and keeps the program alive, for as long as something listens for them.
function createPort(id) {
  const port = Reflect.construct(NodeEventTarget, [], MessagePort);
  const endpoint = new Endpoint(id, {
    onMessage: (value, ports) => emitMessage(port, "message", value, ports),
    onError: error => emitMessage(port, "messageerror", error),
    onClose() {
      endpoint.keepsAlive = false;
      emitValue(port, "close", undefined, () => new Event("close"));
    },
  });
  endpoints.set(port, endpoint);
  let wasHeard = false;
  registryOf(port).onChange = (type, count) => {
    if (type !== "message" || wasHeard === count > 0 || endpoint.isClosed) return;
    wasHeard = count > 0;
    endpoint.setKeepsAlive(wasHeard);
    if (wasHeard) endpoint.start();
    else endpoint.isStarted = false;
  };
  return port;
}

function MessageChannel() {
  if (!new.target) throw coded(TypeError, "ERR_CONSTRUCT_CALL_REQUIRED", "Cannot call constructor without `new`");
  [this.port1, this.port2] = binding.createChannel().map(createPort);
}

function checkedEndpoint(port) {
  const endpoint = endpoints.get(port) ?? receivers.get(port);
  if (!endpoint) throw coded(TypeError, "ERR_INVALID_ARG_TYPE", 'The "port" argument must be a MessagePort instance');
  return endpoint;
}

function receiveMessageOnPort(port) {
  const received = checkedEndpoint(port).receive();
  return received && { message: received.value };
}

function moveMessagePortToContext(port) {
  if (!checkedEndpoint(port).isClosed) throw unsupported("worker_threads.moveMessagePortToContext");
  throw coded(Error, "ERR_CLOSED_MESSAGE_PORT", "Cannot send data on closed MessagePort");
}

module.exports = {
  createPort,
  emitMessage,
  endpointOf,
  isPort: value => endpoints.has(value),
  MessageChannel,
  MessagePort,
  moveMessagePortToContext,
  receiveMessageOnPort,
  receivers,
};
