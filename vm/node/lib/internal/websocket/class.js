// https://websockets.spec.whatwg.org/#the-websocket-interface
const { holdsBytes, toBytes } = require("internal/encodings");
const { missingArguments, unsupported } = require("internal/errors");
const { MessageEvent } = require("internal/events/message");
const { defineHandler, EventTarget, fire } = require("internal/events/target");
const { globalDispatcher } = require("internal/fetch/connections");
const { HeaderList, isToken, readHeaders } = require("internal/fetch/headers");
const { defineConstants, defineInterface, isObject } = require("internal/web_interface");
const { CloseEvent, ErrorEvent } = require("internal/websocket/events");

const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const { CONNECTING, OPEN, CLOSING, CLOSED } = STATES;
const [NORMAL, ABNORMAL] = [1000, 1006];
const LONGEST_REASON = 123;

const syntaxError = message => new DOMException(message, "SyntaxError");

function readUrl(text) {
  if (!URL.canParse(text)) throw syntaxError(`Invalid URL: ${text}`);
  const url = new URL(text);
  url.protocol = url.protocol.replace(/^http/, "ws");
  if (url.protocol !== "ws:" && url.protocol !== "wss:")
    throw syntaxError(`Expected a ws: or wss: protocol, got ${url.protocol}`);
  if (url.href.includes("#")) throw syntaxError("The URL must have no fragment");
  return url;
}

// As in Node, the protocols may come in an object, beside headers.
function readOptions(given) {
  const {
    protocols = [],
    headers,
    dispatcher,
  } = isObject(given) && !given[Symbol.iterator] ? given : { protocols: given };
  if (dispatcher !== undefined) throw unsupported("WebSocket's option dispatcher");
  // undici sets a plain Agent as soon as it is loaded. Any other may be a proxy's, which must not be passed by.
  if ((globalDispatcher()?.constructor?.name ?? "Agent") !== "Agent")
    throw unsupported("A WebSocket through undici's global dispatcher");
  const names = isObject(protocols) ? Array.from(protocols, String) : [`${protocols}`];
  if (!names.every(isToken) || new Set(names.map(name => name.toLowerCase())).size < names.length) {
    throw syntaxError("Invalid Sec-WebSocket-Protocol value");
  }
  return [names, headers === undefined ? new HeaderList() : readHeaders(headers)];
}

class WebSocket extends EventTarget {
  #url;
  #state = CONNECTING;
  #protocol = "";
  #extensions = "";
  #binaryType = "blob";
  #bufferedAmount = 0;
  #connection;
  #backlog; // A promise, while what is to be sent waits behind a Blob that is being read.

  constructor(url, protocols = undefined) {
    if (arguments.length === 0) throw missingArguments("url");
    super();
    this.#url = readUrl(`${url}`);
    const [names, headers] = readOptions(protocols);
    const { username, password } = this.#url;
    const { unescape } = require("querystring");
    if (username || password)
      headers.setDefault(
        "authorization",
        `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString("base64")}`,
      );
    const owner = {
      onOpen: (protocol, extensions) => this.#onOpen(protocol, extensions),
      onMessage: content => this.#onMessage(content),
      onClosing: () => (this.#state = CLOSING),
      onClose: (code, reason, error) => this.#onClose(code, reason, error),
    };
    try {
      this.#connection = new (require("internal/websocket/connection").Connection)(this.#url, names, headers, owner);
    } catch (error) {
      process.nextTick(owner.onClose, ABNORMAL, "", error);
    }
  }

  #onOpen(protocol, extensions) {
    [this.#state, this.#protocol, this.#extensions] = [OPEN, protocol, extensions];
    fire(this, "open");
  }

  #onMessage(content) {
    if (this.#state !== OPEN) return;
    const data = typeof content !== "string" && this.#binaryType === "blob" ? new Blob([content]) : content;
    this.dispatchEvent(new MessageEvent("message", { data, origin: this.#url.origin }));
  }

  #onClose(code, reason, error) {
    this.#state = CLOSED;
    if (error) this.dispatchEvent(new ErrorEvent("error", { error }));
    this.dispatchEvent(new CloseEvent("close", { wasClean: !error, code, reason }));
  }

  // Calls `action` with the content, which may be a promise, after all that came before it.
  #inTurn(content, action) {
    if (!this.#backlog && !(content instanceof Promise)) return action(content);
    const turn = Promise.all([content, this.#backlog]).then(
      ([ready]) => action(ready),
      error => this.#connection.fail(error),
    );
    this.#backlog = turn;
    return turn.then(() => this.#backlog === turn && (this.#backlog = undefined));
  }

  send(data) {
    if (arguments.length === 0) throw missingArguments("data");
    if (this.#state === CONNECTING) throw new DOMException("Sent before connected.", "InvalidStateError");
    const isBlob = isObject(data) && require("internal/blob").isBlob(data);
    const isText = !isBlob && !holdsBytes(data);
    const bytes = isBlob ? undefined : isText ? toBytes(`${data}`) : toBytes(data);
    const size = isBlob ? data.size : bytes.length;
    this.#bufferedAmount += size;
    if (this.#state !== OPEN) return;
    const content = isBlob ? data.bytes() : this.#backlog ? new Uint8Array(bytes) : bytes;
    this.#inTurn(content, ready => this.#connection.send(ready, isText, () => (this.#bufferedAmount -= size)));
  }

  close(code = undefined, reason = "") {
    if (code !== undefined) code = Math.round(code);
    if (code !== undefined && code !== NORMAL && !(code >= 3000 && code <= 4999)) {
      throw new DOMException("invalid code", "InvalidAccessError");
    }
    const bytes = toBytes(`${reason}`);
    if (bytes.length > LONGEST_REASON)
      throw syntaxError(`Reason must be at most ${LONGEST_REASON} bytes; received ${bytes.length}`);
    if (this.#state >= CLOSING) return;
    const wasOpen = this.#state === OPEN;
    this.#state = CLOSING;
    if (wasOpen) this.#inTurn(undefined, () => this.#connection.close(code ?? (bytes.length > 0 ? NORMAL : 0), bytes));
    else this.#connection?.fail(new Error("The connection was closed before it was established"));
  }

  get url() {
    return this.#url.href;
  }
  get readyState() {
    return this.#state;
  }
  get bufferedAmount() {
    return this.#bufferedAmount;
  }
  get extensions() {
    return this.#extensions;
  }
  get protocol() {
    return this.#protocol;
  }
  get binaryType() {
    return this.#binaryType;
  }
  set binaryType(type) {
    if (type === "blob" || type === "arraybuffer") this.#binaryType = type;
  }
}
for (const type of ["open", "message", "error", "close"]) defineHandler(WebSocket.prototype, type);
defineInterface(WebSocket, ["url", "readyState"]);
defineConstants(WebSocket, STATES);

module.exports = { CloseEvent, WebSocket };
