// Turns what a socket reads into IncomingMessages. A server and a client each say what to do with them, in a subclass.
const { resumeSocket, setTrailers } = require("internal/http/incoming");
const {
  createHttpParser,
  decideHttpBody,
  httpFault,
  httpMethods,
  parseHttp,
  takeHttpTrailers,
} = require("internal/net/binding");

// As in vm/node/network/http_parser.cpp.
const STOPS = { endOfHead: 1, endOfMessage: 2, fault: 3 };
const FACTS = { keepsAlive: 1, upgrades: 2, hasHost: 4, hasExpect: 8, hasTrailers: 16, isUnderWay: 32 };
const report = new Float64Array(6);

const METHODS = httpMethods();
const NO_BYTES = new Uint8Array(0);
const maxHeaderSize = Number(binding.option("--max-http-header-size").at(-1) ?? 16384);

function describeFault(native, bytesParsed) {
  const [code, reason] = httpFault(native);
  return Object.assign(new Error(`Parse Error: ${reason}`), { bytesParsed, code, reason });
}

// A subclass has these methods:
//
//   createMessage()          makes an IncomingMessage
//   onHead(message, facts)   may call `skipBody` or `upgrade`
//   onUpgrade(message, rest) takes over the socket, and the bytes that follow the head
//   onFault(error)           no more will be parsed
//   afterInput()             all that has come so far has been parsed
class MessageReader {
  #native;
  #readsRequests;
  #unread = null; // Chunks that came while another was being parsed.
  #isParsing = false;
  #isStopped = false;
  #hasFault = false;
  socket;
  incoming = null;
  isUnderWay = false; // A message has begun, and has not ended.
  maxHeaderPairs = 4000;

  constructor(socket, readsRequests, { maxHeaderSize: limit, insecureHTTPParser, maxHeadersCount }) {
    this.#native = createHttpParser(readsRequests, limit || maxHeaderSize, insecureHTTPParser);
    this.#readsRequests = readsRequests;
    this.socket = socket;
    if (typeof maxHeadersCount === "number") this.maxHeaderPairs = maxHeadersCount * 2;
    socket.parser = this;
  }

  skipBody() {
    decideHttpBody(this.#native, true, false);
  }

  upgrade(isWanted) {
    this.incoming.upgrade = isWanted;
    decideHttpBody(this.#native, false, isWanted);
  }

  // Whether the rest of a chunk must wait until the socket is resumed.
  isOverloaded() {
    return false;
  }

  stop() {
    this.#isStopped = true;
    if (this.socket.parser === this) this.socket.parser = null;
  }

  // A stream that is no socket may answer a write at once, and so come here from inside a listener.
  execute(chunk) {
    if (this.#isParsing) return void (this.#unread ??= []).push(chunk);
    this.#isParsing = true;
    try {
      this.#parse(chunk);
      while (this.#unread?.length > 0) this.#parse(this.#unread.shift());
    } finally {
      this.#isParsing = false;
      if (this.#unread?.length > 0) process.nextTick(() => this.execute(NO_BYTES));
    }
    if (!this.#isStopped) this.afterInput();
  }

  // At the end of the input, which may be the end of a body too. Gives an error if a message was cut short.
  finish() {
    if (this.#isStopped || this.#hasFault) return undefined;
    parseHttp(this.#native, NO_BYTES, 0, report);
    if (report[0] === STOPS.endOfMessage) this.#endMessage(0);
    else if (report[0] === STOPS.fault) return this.#describeFault(undefined, 0);
    return undefined;
  }

  #parse(chunk) {
    let offset = 0;
    try {
      while (offset < chunk.length && !this.#isStopped) {
        const found = parseHttp(this.#native, chunk, offset, report);
        const stop = report[0];
        const facts = report[2];
        offset = report[1];
        if (!this.isUnderWay && (facts & FACTS.isUnderWay) !== 0) this.onBegin();
        if (stop === STOPS.endOfHead) {
          this.#beginMessage(found, facts);
          continue;
        }
        if (found !== undefined) this.#pushBody(chunk, found);
        if (stop === STOPS.endOfMessage) {
          const message = this.#endMessage(facts);
          if (!message?.upgrade && !(offset < chunk.length && this.isOverloaded())) continue;
          const rest = chunk.subarray(offset);
          offset = chunk.length;
          if (message?.upgrade) this.onUpgrade(message, rest);
          else this.socket.unshift(rest);
        } else {
          const place = offset;
          offset = chunk.length;
          if (stop === STOPS.fault) this.onFault(this.#describeFault(chunk, place));
        }
      }
    } finally {
      // A listener that throws costs its connection nothing.
      if (offset < chunk.length && !this.#isStopped) (this.#unread ??= []).unshift(chunk.subarray(offset));
    }
  }

  onBegin() {
    this.isUnderWay = true;
  }

  #beginMessage(fields, facts) {
    const major = report[3];
    const minor = report[4];
    const number = report[5];
    const message = (this.incoming = this.createMessage());
    message.httpVersionMajor = major;
    message.httpVersionMinor = minor;
    message.httpVersion = major === 1 && minor === 1 ? "1.1" : `${major}.${minor}`;
    message.upgrade = (facts & FACTS.upgrades) !== 0;
    if (this.#readsRequests) {
      message.url = fields.pop();
      message.method = METHODS[number];
    } else {
      message.statusMessage = fields.pop();
      message.statusCode = number;
    }
    message.rawHeaders = fields;
    if (fields.length > this.maxHeaderPairs && this.maxHeaderPairs > 0) message._fieldLimit = this.maxHeaderPairs;
    this.onHead(message, facts);
  }

  #pushBody(chunk, bounds) {
    const message = this.incoming;
    for (let index = 0; index < bounds.length && message !== null && !message._dumped; index += 2) {
      if (!message.push(chunk.subarray(bounds[index], bounds[index + 1])) && !message._dumped) this.socket.pause();
    }
  }

  #endMessage(facts) {
    const message = this.incoming;
    this.isUnderWay = false;
    const trailers = (facts & FACTS.hasTrailers) === 0 ? null : takeHttpTrailers(this.#native).slice(0, -1);
    if (message !== null) {
      message.complete = true;
      if (trailers !== null) setTrailers(message, trailers);
      message.push(null);
    }
    if (this.socket._readableState?.flowing === false) resumeSocket(this.socket);
    return message;
  }

  #describeFault(rawPacket, bytesParsed) {
    this.#hasFault = true;
    return Object.assign(describeFault(this.#native, bytesParsed), { rawPacket });
  }
}

module.exports = { describeFault, FACTS, maxHeaderSize, MessageReader, METHODS, STOPS };
