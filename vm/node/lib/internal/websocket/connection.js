// A WebSocket's socket. The protocol is vm/node/websocket/client.h's.
const { decode, toBytes } = require("internal/encodings");
const { checkPort, hostOf } = require("internal/fetch/connections");

const [OPEN, TEXT, BINARY, CLOSE, FAILURE] = [0, 1, 2, 3, 4];
const [NO_STATUS, ABNORMAL] = [1005, 1006];
const LONGEST_MESSAGE = 256 << 20;
const LONGEST_FIELD = 16 << 10;
const HANDSHAKE_TIMEOUT = 300_000;
const CLOSE_TIMEOUT = 30_000;

let scheduler;

function connect(url) {
  const [host, isSecure] = [hostOf(url), url.protocol === "wss:"];
  const net = require("net");
  const options = { host, port: Number(checkPort(url) || (isSecure ? 443 : 80)), noDelay: true };
  if (!isSecure) return net.connect(options);
  return require("tls").connect({
    ...options,
    servername: net.isIP(host) ? undefined : host,
    ALPNProtocols: ["http/1.1"],
  });
}

// Its owner has `onOpen`, `onMessage`, `onClosing`, and `onClose`, which is given a code, a reason, and any error.
class Connection {
  #client; // Until the protocol has come to its end.
  #socket;
  #owner;
  #protocols;
  #farewell; // The server's code and reason.
  #error;
  #timer;

  constructor(url, protocols, headers, owner) {
    [this.#protocols, this.#owner] = [protocols, owner];
    if (protocols.length > 0) headers.set("sec-websocket-protocol", protocols.join(", "));
    headers.setDefault("user-agent", "node");
    const fields = Object.entries(headers.toRecord()).flat();
    if (fields.some(text => text.length > LONGEST_FIELD))
      throw new Error(`A header is longer than ${LONGEST_FIELD} bytes`);
    scheduler ??= binding.createWebSocketScheduler();
    if (!scheduler) throw new Error("Too many files are open");
    const socket = (this.#socket = connect(url));
    const lines = fields.map(text => toBytes(text, "latin1"));
    this.#client = binding.startWebSocket(scheduler, url.host, url.pathname + url.search, lines, LONGEST_MESSAGE);
    socket.on("data", bytes => this.#client && this.#receive(bytes));
    socket.on("drain", () => socket.resume());
    socket.on("error", error => (this.#error ??= error));
    socket.on("close", () => this.#onClose());
    this.#limit(HANDSHAKE_TIMEOUT);
    this.#flush();
  }

  #limit(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.fail(new Error("The server did not answer in time")), milliseconds).unref();
  }

  // False if the socket has more than it wants.
  #flush(callback) {
    const output = new Uint8Array(binding.takeWebSocketOutput(this.#client));
    return output.length === 0 || !this.#socket.writable || this.#socket.write(output, callback);
  }

  #receive(bytes) {
    const events = binding.feedWebSocket(this.#client, bytes);
    // A server that sends pings, and does not read the answers, must wait.
    if (!this.#flush()) this.#socket.pause();
    for (const [kind, content, code, extensions] of events) {
      if (this.#socket.destroyed) return;
      if (kind === OPEN) this.#onOpen(decode(content), extensions);
      else if (kind === TEXT || kind === BINARY) this.#owner.onMessage(kind === TEXT ? decode(content) : content);
      else if (kind === CLOSE) this.#farewell = [code || NO_STATUS, decode(content)];
      else this.#error ??= new Error(`${decode(content)}${code ? ` (the status was ${code})` : ""}`);
      if (kind === CLOSE || kind === FAILURE) this.#end();
    }
  }

  #onOpen(protocol, extensions) {
    clearTimeout(this.#timer);
    if (protocol === "" ? this.#protocols.length > 0 : !this.#protocols.includes(protocol)) {
      this.fail(new Error("The server did not choose one of the protocols that were offered"));
    } else if (!/^(permessage-deflate\b[^,]*)?$/.test(extensions)) {
      this.fail(new Error("The server chose an extension that was not offered"));
    } else {
      this.#owner.onOpen(protocol, extensions);
    }
  }

  #drop() {
    binding.dropWebSocket(this.#client);
    this.#client = undefined;
  }

  #end() {
    this.#drop();
    this.#owner.onClosing();
    this.#limit(CLOSE_TIMEOUT);
    this.#socket.end(() => this.#socket.destroy());
  }

  #onClose() {
    clearTimeout(this.#timer);
    this.#drop();
    if (this.#farewell) this.#owner.onClose(...this.#farewell);
    else this.#owner.onClose(ABNORMAL, "", this.#error ?? new Error("The connection closed with no closing handshake"));
  }

  send(bytes, isText, callback) {
    if (!this.#client) return;
    binding.sendOnWebSocket(this.#client, bytes, isText);
    this.#flush(callback);
  }

  // A code of 0 is none.
  close(code, reason) {
    if (!this.#client) return;
    binding.closeWebSocket(this.#client, code, reason);
    this.#flush();
    this.#limit(CLOSE_TIMEOUT);
  }

  fail(error) {
    this.#error ??= error;
    this.#socket.destroy();
  }
}

module.exports = { Connection };
