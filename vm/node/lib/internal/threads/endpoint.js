// The script's side of one port of port.h. A MessagePort, a BroadcastChannel and a Worker each have one inside.

const messages = () => require("internal/threads/messages");

const NOTHING = [];
const MOST_LAST_MESSAGES = 1000;

class Endpoint {
  isClosed = false;
  isStarted = false;
  keepsAlive = false;
  #owner;
  #isServing = false;
  #lastMessages = [];

  // The owner has `onMessage(value, ports)`, and may have `onError(error)` and `onClose()`.
  constructor(id, owner) {
    this.id = id;
    this.#owner = owner;
    this.#listen();
  }

  #listen() {
    binding.listenToPort(this.id, this.isStarted, () => (this.isClosed ? this.#owner.onClose?.() : this.#serve()));
  }

  #serve() {
    this.#isServing = true;
    try {
      if (this.isStarted) this.deliver();
      while (this.#lastMessages.length > 0 && this.isStarted) this.#pass(this.#lastMessages.shift());
    } finally {
      this.#isServing = false;
    }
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
    if (transfers.length > 0 || !binding.postPlainData(this.id, value)) messages().send(this, value, transfers);
  }

  // The next message and its ports, or undefined.
  receive() {
    const parts = binding.takeMessage(this.id);
    if (parts === undefined) return undefined;
    if (parts.length === 1) return { value: parts[0], ports: NOTHING };
    const ports = parts[2].map(id => require("internal/threads/port").createPort(id));
    return { value: messages().read(parts[0], parts[1], ports), ports };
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
    if (message) this.#pass(message);
    return message !== undefined;
  }

  #pass({ value, ports }) {
    this.#owner.onMessage(value, ports);
  }

  // A listener that closes its MessagePort is still given what had come by then.
  keepLastMessages() {
    for (let message; this.#isServing && this.#lastMessages.length < MOST_LAST_MESSAGES;) {
      if (!(message = this.receive())) return;
      this.#lastMessages.push(message);
    }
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
