// The script's side of one port of port.h. A MessagePort, a BroadcastChannel and a Worker each have one inside.
const { read, send } = require("internal/threads/messages");

const NOTHING = [];

class Endpoint {
  isClosed = false;
  isStarted = false;
  keepsAlive = false;
  #owner;

  // The owner has `onMessage(value, ports)`, and may have `onError(error)` and `onClose()`.
  constructor(id, owner) {
    this.id = id;
    this.#owner = owner;
    this.#listen();
  }

  #listen() {
    binding.listenToPort(this.id, () => (this.isClosed ? this.#owner.onClose?.() : this.#serve()));
  }

  #serve() {
    if (this.isStarted) this.deliver();
    if (binding.hasPortEnded(this.id)) this.close();
  }

  start() {
    if (this.isStarted || this.isClosed) return;
    this.isStarted = true;
    this.#listen();
  }

  setKeepsAlive(keepsAlive) {
    this.keepsAlive = keepsAlive;
    binding.setKeepsAlive(this.id, keepsAlive);
  }

  send(value, transfers = NOTHING) {
    send(this, value, transfers);
  }

  // The next message and its ports, or undefined.
  receive() {
    const parts = binding.takeMessage(this.id);
    if (parts === undefined) return undefined;
    const ports = parts[2].map(id => require("internal/threads/port").createPort(id));
    return { value: read(parts[0], parts[1], ports), ports };
  }

  // Says whether there was a message.
  deliver() {
    let message;
    try {
      message = this.receive();
    } catch (error) {
      if (!this.#owner.onError) throw error;
      this.#owner.onError(error);
      return true;
    }
    if (message) this.#owner.onMessage(message.value, message.ports);
    return message !== undefined;
  }

  // For the one who is about to transfer it.
  giveUp() {
    this.isClosed = true;
    return this.id;
  }

  close() {
    if (!this.isClosed) binding.closePort(this.giveUp());
  }
}

module.exports = { Endpoint };
