// https://html.spec.whatwg.org/multipage/web-messaging.html#broadcastchannel
const { invalidThis, missingArguments } = require("internal/errors");
const { defineHandler, EventTarget } = require("internal/events/target");
const { customInspect } = require("internal/objects");
const { Endpoint } = require("internal/threads/endpoint");
const { emitMessage, receivers } = require("internal/threads/port");
const { defineInterface } = require("internal/web_interface");

function endpointOf(channel) {
  if (!receivers.has(channel)) throw invalidThis("BroadcastChannel");
  return receivers.get(channel);
}

class BroadcastChannel extends EventTarget {
  #name;

  constructor(name) {
    if (arguments.length === 0) throw missingArguments("name");
    super();
    this.#name = `${name}`;
    const endpoint = new Endpoint(binding.joinChannel(this.#name), {
      onMessage: value => emitMessage(this, "message", value),
      onError: error => emitMessage(this, "messageerror", error),
    });
    receivers.set(this, endpoint);
    endpoint.setKeepsAlive(true);
    endpoint.start();
  }

  get name() {
    endpointOf(this);
    return this.#name;
  }

  postMessage(message) {
    const endpoint = endpointOf(this);
    if (arguments.length === 0) throw missingArguments("message");
    if (endpoint.isClosed) throw new DOMException("BroadcastChannel is closed.", "InvalidStateError");
    endpoint.send(message);
  }

  close() {
    endpointOf(this).close();
  }

  ref() {
    endpointOf(this).setKeepsAlive(true);
    return this;
  }

  unref() {
    endpointOf(this).setKeepsAlive(false);
    return this;
  }

  [customInspect](depth, options, inspect) {
    const active = !endpointOf(this).isClosed;
    return depth < 0 ? "BroadcastChannel" : `BroadcastChannel ${inspect({ name: this.name, active }, options)}`;
  }
}
defineInterface(BroadcastChannel);
for (const type of ["message", "messageerror"]) defineHandler(BroadcastChannel.prototype, type);

module.exports = { BroadcastChannel };
