// A client's use of a socket for one request, from when it is given the socket until it lets go.
const { channel } = require("diagnostics_channel");
const { IncomingMessage } = require("internal/http/incoming");
const { announceClose, announceDrain } = require("internal/http/outgoing");
const { FACTS, MessageReader } = require("internal/http/parser");
const { resetError } = require("internal/net/addresses");

const responseStarts = channel("http.client.response.finish");
const failures = channel("http.client.request.error");

const isInterim = ({ statusCode }) => statusCode >= 100 && statusCode < 200 && statusCode !== 101;

function reportFailure(request, error) {
  if (failures.hasSubscribers) failures.publish({ request, error });
  request.emit("error", error);
}

class Exchange extends MessageReader {
  #request;
  #listeners = {
    data: chunk => this.execute(chunk),
    end: () => this.#onEnd(),
    close: () => this.#onClose(),
    drain: () => announceDrain(this.#request),
    error: error => this.#onError(error),
    timeout: () => this.#onTimeout(),
  };
  #watchesTime = false;
  #hasTimedOut = false;
  #isReleased = false;

  constructor(request, socket) {
    super(socket, false, request);
    this.#request = request;
    request.socket = socket;
    request.parser = this;
    socket._httpMessage = request;
    for (const event of ["error", "data", "end", "close", "drain"]) socket.on(event, this.#listeners[event]);
  }

  watchTime() {
    if (!this.#watchesTime && !this.#isReleased) this.socket.on("timeout", this.#listeners.timeout);
    this.#watchesTime = true;
  }

  #forget(...events) {
    for (const event of events) this.socket.removeListener(event, this.#listeners[event]);
  }

  stop() {
    super.stop();
    this.#request.parser = null;
    this.#forget("data", "end", "drain");
  }

  createMessage() {
    return Object.assign(new IncomingMessage(this.socket), { joinDuplicateHeaders: this.#request.joinDuplicateHeaders });
  }

  onHead(response, facts) {
    const request = this.#request;
    if (request.res) {
      this.incoming = null; // Nobody asked for this one.
      this.stop();
      return void this.socket.destroy();
    }
    if (response.upgrade || request.method === "CONNECT") {
      request.res = response;
      return this.upgrade(true);
    }
    if (isInterim(response)) return this.#onInterim(response);
    request.res = response;
    response.req = request;
    if ((facts & FACTS.keepsAlive) === 0) request.shouldKeepAlive = false;
    if (request.method === "HEAD") this.skipBody();
    request._endMeasure?.(response);
    if (responseStarts.hasSubscribers) responseStarts.publish({ request, response });
    response.on("end", () => this.#onResponseEnd());
    request.on("finish", () => response.readableEnded && request.shouldKeepAlive && this.#release());
    this.watchTime();
    if (request.aborted || !request.emit("response", response)) response._dump();
  }

  #onInterim({ statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders }) {
    if (statusCode === 100) this.#request.emit("continue");
    this.#request.emit("information", { statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders });
  }

  afterInput() {
    if (!this.#request.res?.complete) return;
    if (this.isUnderWay) this.#request.shouldKeepAlive = false; // What follows would pass for the next answer.
    this.stop();
  }

  onUpgrade(response, rest) {
    const request = this.#request;
    const { socket } = this;
    const event = request.method === "CONNECT" ? "connect" : "upgrade";
    this.stop();
    this.#forget("timeout");
    if (request.listenerCount(event) === 0) return void socket.destroy();
    this.#isReleased = request.upgradeOrConnect = true;
    socket.emit("agentRemove");
    this.#forget("close", "error");
    socket._httpMessage = null;
    socket.readableFlowing = null;
    request.emit(event, response, socket, rest);
    announceClose(request);
  }

  #fail(error) {
    this.socket._hadError = true;
    reportFailure(this.#request, error);
  }

  onFault(error) {
    this.stop();
    this.socket.destroy();
    this.#fail(error);
  }

  // An error ends no body, not even one that is to end with the connection.
  #onError(error) {
    this.stop();
    this.#fail(error);
  }

  #onTimeout() {
    const request = this.#request;
    if (!this.#hasTimedOut && request._watchesTime) request.emit("timeout");
    this.#hasTimedOut ||= request._watchesTime;
    request.res?.emit("timeout");
  }

  #onEnd() {
    if (!this.#request.res && !this.socket._hadError) this.#fail(resetError("socket hang up"));
    this.finish();
    this.stop();
    this.socket.destroy();
  }

  #onClose() {
    const request = this.#request;
    const response = request.res;
    request.destroyed = true;
    this.stop();
    if (response?.readable && !response.complete) response.destroy(resetError("aborted"));
    else if (!response && !this.socket._hadError) this.#fail(resetError("socket hang up"));
    announceClose(request);
  }

  #onResponseEnd() {
    const request = this.#request;
    const { socket } = this;
    this.#forget("timeout");
    if (request.shouldKeepAlive) {
      if (request.writableFinished && !request.res.aborted) this.#release();
    } else if (socket.writable) {
      if (typeof socket.destroySoon === "function") socket.destroySoon();
      else socket.end();
    }
  }

  // The socket goes back to its agent.
  #release() {
    const request = this.#request;
    const { socket } = this;
    if (this.#isReleased || request.destroyed) return;
    this.#isReleased = request.destroyed = true;
    this.stop();
    if (request._watchesTime) socket.setTimeout?.(0);
    this.#forget("close", "timeout");
    request.res.socket = null;
    process.nextTick(() => {
      announceClose(request);
      this.#forget("error");
      socket.emit("free");
    });
  }
}

module.exports = { Exchange, reportFailure };
