// A server's side of one connection. Requests may overtake their responses, which then wait their turn.
const { channel } = require("diagnostics_channel");
const { coded } = require("internal/errors");
const { SAYS_CONTINUE } = require("internal/http/fields");
const { closeUnobserved, isUnobserved } = require("internal/http/incoming");
const { announceClose, announceDrain } = require("internal/http/outgoing");
const { FACTS, MessageReader } = require("internal/http/parser");
const { takeSocket } = require("internal/http/response");
const STATUS_CODES = require("internal/http/status_codes");
const { resetError } = require("internal/net/addresses");
const { startMeasure } = require("internal/performance/watched");

const MOST_UNANSWERED = 1000; // With so many requests waiting, no more are read.
const KEEP_ALIVE_GRACE = 1000; // A client that goes by the announced time must not find the connection closing.
const REFUSALS = {
  __proto__: null,
  HPE_HEADER_OVERFLOW: 431,
  HPE_CHUNK_EXTENSIONS_OVERFLOW: 413,
  ERR_HTTP_REQUEST_TIMEOUT: 408,
};

const settings = Symbol("settings"); // Of a server: its classes, and its connections.
const reader = Symbol("reader"); // Of a socket.
const requestStarts = channel("http.server.request.start");
const responseEnds = channel("http.server.response.finish");
const { loopTime } = binding;

function ignore() {}

function refuseEncoding() {
  throw coded(Error, "ERR_HTTP_SOCKET_ENCODING", "Changing the socket encoding is not allowed per RFC7230 Section 3.");
}

// All connections share these.
const LISTENERS = Object.entries({
  data(chunk) {
    this[reader]?.execute(chunk);
  },
  end() {
    this[reader]?.onEnd();
  },
  close() {
    this[reader]?.onClose();
  },
  drain() {
    this[reader]?.onDrain();
  },
  error(error) {
    this[reader]?.onFault(error);
  },
  timeout() {
    this[reader]?.onTimeout();
  },
  resume() {
    if (this._paused) this.pause();
  },
});

function closeBoth(connection, response) {
  const request = response.req;
  announceClose(response);
  if (!isUnobserved(request)) return request._dump();
  closeUnobserved(request);
  if (connection.incoming === request) connection.incoming = null;
}

class Connection extends MessageReader {
  #server;
  #classes;
  #responses = []; // That have not finished. The first has the socket.
  #waitingBytes = 0; // That the others have written.
  #countWaiting = null;
  #requestCount = 0;
  #isKeptAlive = false; // The socket's timeout is that between requests.
  #hasFailed = false;
  #startedAt = loopTime(); // Of the request that is being read. The first is timed from the connection's start.
  #hasHead = false;

  constructor(server, socket) {
    super(socket, true, server);
    this.#server = server;
    this.#classes = server[settings] ?? require("http");
    server[settings]?.connections.add(this);
    socket.server = server;
    socket[reader] = this;
    socket._paused = false;
    socket.setEncoding = refuseEncoding;
    if (server.timeout) socket.setTimeout?.(server.timeout);
    for (const [event, listener] of LISTENERS) socket.on(event, listener);
  }

  get isIdle() {
    return !this.isUnderWay && this.#requestCount > 0 && (this.#responses.at(-1)?.finished ?? true);
  }

  checkDeadlines(now, { headersTimeout, requestTimeout }) {
    if (this.#hasFailed || (!this.isUnderWay && this.#requestCount > 0)) return;
    const age = now - this.#startedAt;
    if (
      (requestTimeout > 0 && age > requestTimeout) ||
      (!this.#hasHead && headersTimeout > 0 && age > headersTimeout)
    ) {
      this.onFault(coded(Error, "ERR_HTTP_REQUEST_TIMEOUT", "Request timeout"));
    }
  }

  stop() {
    super.stop();
    this.#server[settings]?.connections.delete(this);
  }

  createMessage() {
    const message = new this.#classes.IncomingMessage(this.socket);
    message.joinDuplicateHeaders = this.#server.joinDuplicateHeaders;
    return message;
  }

  onBegin() {
    this.isUnderWay = true;
    this.#hasHead = false;
    this.#startedAt = loopTime();
  }

  onHead(request, facts) {
    const server = this.#server;
    const { socket } = this;
    this.#hasHead = true;
    this.#requestCount++;
    if (this.#isKeptAlive) socket.setTimeout(server.timeout || 0);
    this.#isKeptAlive = false;
    if (request.upgrade) this.upgrade(request.method === "CONNECT" || server.listenerCount("upgrade") > 0);
    if (request.upgrade) return;

    const response = new this.#classes.ServerResponse(request, {
      highWaterMark: socket.writableHighWaterMark,
      rejectNonStandardBodyWrites: server.rejectNonStandardBodyWrites,
    });
    response._keepAliveTimeout = server.keepAliveTimeout;
    response._maxRequestsPerSocket = server.maxRequestsPerSocket;
    response.shouldKeepAlive = (facts & FACTS.keepsAlive) !== 0;
    response._uniqueNames = server._uniqueNames;
    response._connection = this;
    if (requestStarts.hasSubscribers) requestStarts.publish({ request, response, socket, server });
    measure(request, response);
    if (this.#responses.push(response) === 1) takeSocket(response, socket);
    else response._onPendingData = this.#countWaiting ??= change => this.#onWaitingData(change);
    if (!socket._paused && this.#isBackedUp()) {
      socket._paused = true;
      socket.pause();
    }
    if (request.httpVersion !== "1.1" || !this.#intercept(request, response, facts))
      server.emit("request", request, response);
  }

  // Says whether the request has been dealt with.
  #intercept(request, response, facts) {
    const server = this.#server;
    const most = server.maxRequestsPerSocket;
    if (most > 0) response.maxRequestsOnConnectionReached = this.#requestCount >= most;
    if (server.requireHostHeader && (facts & FACTS.hasHost) === 0) {
      response.writeHead(400, ["Connection", "close"]).end();
    } else if (most > 0 && this.#requestCount > most) {
      server.emit("dropRequest", request, this.socket);
      response.writeHead(503);
      response.end();
    } else if ((facts & FACTS.hasExpect) === 0) {
      return false;
    } else if (SAYS_CONTINUE.test(request.headers.expect)) {
      response._expect_continue = true;
      if (server.emit("checkContinue", request, response)) return true;
      response.writeContinue();
      return false;
    } else if (!server.emit("checkExpectation", request, response)) {
      response.writeHead(417);
      response.end();
    }
    return true;
  }

  // A client that sends requests and reads no answers is made to wait.
  #isBackedUp() {
    const { socket } = this;
    return (
      socket.writableNeedDrain ||
      this.#waitingBytes > socket.writableHighWaterMark ||
      this.#responses.length >= MOST_UNANSWERED
    );
  }

  isOverloaded() {
    return this.#responses.length >= MOST_UNANSWERED;
  }

  #onWaitingData(change) {
    this.#waitingBytes += change;
    this.#resumeIfClear();
  }

  #resumeIfClear() {
    if (!this.socket._paused || this.#isBackedUp()) return;
    this.socket._paused = false;
    this.socket.resume();
  }

  onDrain() {
    this.#resumeIfClear();
    announceDrain(this.socket._httpMessage);
  }

  afterInput() {}

  onAnswered(response) {
    const server = this.#server;
    const { socket } = this;
    const request = response.req;
    if (this.#responses[0] !== response) return;
    if (responseEnds.hasSubscribers) responseEnds.publish({ request, response, socket, server });
    this.#responses.shift();
    const isUnread = !request._consuming && !request._readableState.dataEmitted;
    if (isUnread && isUnobserved(request)) {
      process.nextTick(closeBoth, this, response);
    } else {
      if (isUnread) request._dump();
      process.nextTick(announceClose, response);
    }
    socket._httpMessage = response.socket = null;
    if (response._last) {
      if (typeof socket.destroySoon === "function") socket.destroySoon();
      else socket.end();
    } else if (this.#responses.length > 0) {
      takeSocket(this.#responses[0], socket);
    } else if (server.keepAliveTimeout && socket.parser === this && typeof socket.setTimeout === "function") {
      socket.setTimeout(server.keepAliveTimeout + KEEP_ALIVE_GRACE);
      this.#isKeptAlive = true;
    }
    this.#resumeIfClear();
  }

  onUpgrade(request, rest) {
    const { socket } = this;
    const event = request.method === "CONNECT" ? "connect" : "upgrade";
    this.stop();
    for (const [name, listener] of LISTENERS) socket.removeListener(name, listener);
    delete socket.setEncoding;
    socket._paused = false;
    if (this.#server.listenerCount(event) === 0) return void socket.destroy();
    socket.readableFlowing = null;
    this.#server.emit(event, request, socket, rest);
  }

  // For the socket's own errors too.
  onFault(error) {
    const { socket } = this;
    if (this.#hasFailed && !error.code?.startsWith?.("HPE_")) return;
    if (!this.#hasFailed) socket.on("error", ignore);
    this.#hasFailed = true;
    if (this.#server.emit("clientError", error, socket)) return;
    const status = REFUSALS[error.code] ?? 400;
    if (socket.writable && !socket._httpMessage?._headerSent)
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    socket.destroy(error);
  }

  onTimeout() {
    const { socket, incoming } = this;
    const heard = [incoming?.complete === false && incoming, socket._httpMessage, this.#server].map(
      target => target && target.emit("timeout", socket),
    );
    if (!heard.includes(true)) socket.destroy();
  }

  onEnd() {
    const error = this.finish();
    if (error) this.onFault(error);
    else if (this.#server.httpAllowHalfOpen && this.#responses.length > 0) this.#responses.at(-1)._last = true;
    else this.socket.end();
  }

  onClose() {
    this.stop();
    const responses = this.#responses.splice(0);
    for (const { req: request } of responses) request.destroy(resetError("aborted"));
    if (this.incoming?.complete === false) this.incoming.destroy(resetError("aborted"));
    for (const response of responses) announceClose(response);
    this.socket[reader] = null; // Out of the socket's cycles, the parser and the last request are freed sooner.
  }
}

function measure(request, response) {
  const endMeasure = startMeasure("http", "HttpRequest");
  if (endMeasure === undefined) return;
  response.once("prefinish", () => {
    const { method, url, headers } = request;
    const { statusCode, statusMessage } = response;
    endMeasure({ req: { method, url, headers }, res: { statusCode, statusMessage, headers: response.getHeaders() } });
  });
}

module.exports = { Connection, settings };
