// OutgoingMessage: what a client's request and a server's response share. It writes to its socket while that is its
// own, and to `outputData` until then. Packages read and set the fields that begin with an underscore.
const { Buffer } = require("buffer");
const EventEmitter = require("events");
const { isUint8Array } = require("internal/encodings");
const { coded, invalidType, notImplemented } = require("internal/errors");
const { fieldList, Head, uniqueNames } = require("internal/http/head");
const { extend } = require("internal/objects");
const { Stream } = require("internal/stream/legacy");
const { addMembers, destroyedError, getDefaultHighWaterMark, nullChunk } = require("internal/stream/state");

const corkCount = Symbol("corkCount");
const needsDrain = Symbol("needsDrain");
const bodySize = Symbol("bodySize"); // So far. It is counted only for `strictContentLength`.
const failure = Symbol("failure");
const ownMark = Symbol("ownMark");
const refusesBody = Symbol("refusesBody");

const LONGEST_TO_JOIN = 1 << 14; // To copy a longer text would cost more than to write it apart.

function ignore() {}

function OutgoingMessage(options) {
  Stream.call(this);
  this.outputData = [];
  this.outputSize = 0;
  this.writable = true;
  this.destroyed = false;
  this.finished = false;
  this.socket = null;
  this.chunkedEncoding = false;
  this.shouldKeepAlive = true;
  this.maxRequestsOnConnectionReached = false;
  this.useChunkedEncodingByDefault = true;
  this.sendDate = false;
  this.strictContentLength = false;
  this._last = false; // The connection ends with this message.
  this._defaultKeepAlive = true;
  this._keepAliveTimeout = 0;
  this._maxRequestsPerSocket = 0;
  this._removedConnection = false;
  this._removedContLen = false;
  this._removedTE = false;
  this._contentLength = null;
  this._hasBody = true;
  this._trailer = "";
  this._header = null;
  this._headerSent = false;
  this._closed = false;
  this._onPendingData = ignore; // Is told of each change in `outputSize`.
  this[fieldList] = null;
  this[uniqueNames] = null;
  this[corkCount] = 0;
  this[needsDrain] = false;
  this[bodySize] = 0;
  this[failure] = null;
  this[ownMark] = options?.highWaterMark ?? getDefaultHighWaterMark(false);
  this[refusesBody] = options?.rejectNonStandardBodyWrites ?? false;
}

const sizeOf = (chunk, encoding) => (typeof chunk === "string" ? Buffer.byteLength(chunk, encoding) : chunk.byteLength);

// Whether Latin-1, in which heads and the sizes of chunks are written, would give the same bytes.
function isJoinable(chunk, encoding, size) {
  if (typeof chunk !== "string" || chunk.length !== size || size > LONGEST_TO_JOIN) return false;
  return !encoding || encoding === "utf8" || encoding === "utf-8" || encoding === "latin1";
}

function checkChunk(chunk) {
  if (chunk === null) throw nullChunk();
  if (typeof chunk === "string" || isUint8Array(chunk)) return;
  throw invalidType("chunk", "of type string or an instance of Buffer or Uint8Array", chunk);
}

function countBody(message, size, isLast) {
  const promised = message._contentLength ?? Number(message.getHeader("content-length"));
  const isFramedByLength = message._hasBody && !message._removedContLen && !message.chunkedEncoding && !message.hasHeader("transfer-encoding");
  const total = message[bodySize] + size;
  if (isFramedByLength && !Number.isNaN(promised) && (isLast ? total !== promised : total > promised)) {
    const text = `Response body's content-length of ${total} byte(s) does not match the content-length of ${promised} byte(s) set in header`;
    throw coded(Error, "ERR_HTTP_CONTENT_LENGTH_MISMATCH", text);
  }
  message[bodySize] = total;
}

function reportLate(message, error, callback) {
  process.nextTick(() => {
    callback?.(error);
    if (!message.destroyed) message.emit("error", error);
  });
}

const writeAfterEnd = () => coded(Error, "ERR_STREAM_WRITE_AFTER_END", "write after end");

function mayHaveBody(message) {
  if (message._hasBody || !message[refusesBody]) return message._hasBody;
  throw coded(Error, "ERR_HTTP_BODY_NOT_ALLOWED", "Adding content for this request method or response status is not allowed.");
}

// Sends a part of the body in its frame, after the head if that is still due, and before `suffix`. Where it can, it
// makes one write of them.
function sendBody(message, chunk, encoding, size, suffix, callback) {
  let prefix = "";
  if (message.chunkedEncoding && size > 0) {
    prefix = `${size.toString(16)}\r\n`;
    suffix = `\r\n${suffix}`;
  }
  if (size === 0) return message._send(suffix, "latin1", callback);
  if (isJoinable(chunk, encoding, size)) return message._send(prefix + chunk + suffix, "latin1", callback);
  const { socket } = message;
  socket?.cork();
  try {
    if (prefix !== "" || !message._headerSent) message._send(prefix, "latin1", null);
    if (suffix === "") return message._send(chunk, encoding, callback);
    message._send(chunk, encoding, null);
    return message._send(suffix, "latin1", callback);
  } finally {
    socket?.uncork();
  }
}

const uncork = socket => socket.uncork();

function endAgain(message, chunk, callback) {
  if (chunk) reportLate(message, writeAfterEnd(), callback);
  else if (!callback) return;
  else if (!message.writableFinished) message.on("finish", callback);
  else callback(coded(Error, "ERR_STREAM_ALREADY_FINISHED", "Cannot call end after a stream was finished"));
}

extend(OutgoingMessage, Stream, require("internal/http/outgoing_fields"));
extend(OutgoingMessage, Stream, {
  write(chunk, encoding, callback) {
    if (typeof encoding === "function") [encoding, callback] = [null, encoding];
    if (typeof callback !== "function") callback = null;
    checkChunk(chunk);
    if (this.finished || this.destroyed) {
      reportLate(this, this.finished ? writeAfterEnd() : destroyedError("write"), callback);
      return false;
    }
    const size = sizeOf(chunk, encoding);
    if (this.strictContentLength) countBody(this, size, false);
    if (!this._header) this._implicitHeader();
    if (!mayHaveBody(this)) {
      if (callback) process.nextTick(callback);
      return true;
    }
    const { socket } = this;
    if (socket && !socket.writableCorked) {
      socket.cork(); // So that the writes of one tick leave together.
      process.nextTick(uncork, socket);
    }
    const hasRoom = sendBody(this, chunk, encoding, size, "", callback);
    if (!hasRoom) this[needsDrain] = true;
    return hasRoom;
  },

  end(chunk, encoding, callback) {
    if (typeof chunk === "function") [chunk, encoding, callback] = [null, null, chunk];
    else if (typeof encoding === "function") [encoding, callback] = [null, encoding];
    if (typeof callback !== "function") callback = null;
    if (this.finished) {
      endAgain(this, chunk, callback);
      return this;
    }
    if (chunk) checkChunk(chunk);
    let size = chunk ? sizeOf(chunk, encoding) : 0;
    if (!this._header) {
      this._contentLength = size;
      this._implicitHeader();
    }
    if (this.strictContentLength) countBody(this, size, true);
    if (chunk && (this.destroyed || !mayHaveBody(this))) size = 0;
    if (callback) this.once("finish", callback);
    const suffix = this._hasBody && this.chunkedEncoding ? `0\r\n${this._trailer}\r\n` : "";
    sendBody(this, chunk, encoding, size, suffix, () => this.socket?._hadError || this.emit("finish"));
    const { socket } = this;
    for (let count = socket?.writableCorked; count > 0; count--) socket.uncork();
    this[corkCount] = 0;
    this.finished = true;
    if (this.outputData.length === 0 && socket?._httpMessage === this) this._finish();
    return this;
  },

  flushHeaders() {
    if (!this._header) this._implicitHeader();
    this._send("", "latin1");
  },

  cork() {
    if (this.socket) this.socket.cork();
    else this[corkCount]++;
  },
  uncork() {
    if (this.socket) this.socket.uncork();
    else if (this[corkCount] > 0) this[corkCount]--;
  },

  setTimeout(milliseconds, callback) {
    if (callback) this.on("timeout", callback);
    if (this.socket) this.socket.setTimeout(milliseconds);
    else this.once("socket", socket => socket.setTimeout(milliseconds));
    return this;
  },

  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[failure] = error;
    if (this.socket) this.socket.destroy(error);
    else this.once("socket", socket => socket.destroy(error));
    return this;
  },

  pipe() {
    this.emit("error", coded(Error, "ERR_STREAM_CANNOT_PIPE", "Cannot pipe, not readable"));
  },

  _implicitHeader() {
    throw notImplemented("_implicitHeader()");
  },

  // `fields` are in place of those that have been set.
  _storeHeader(firstLine, fields) {
    const head = new Head(this, firstLine);
    const list = this[fieldList];
    if (fields) head.addGiven(fields);
    else if (list) for (let index = 0; index < list.length; index += 3) head.add(list[index], list[index + 1], list[index + 2]);
    this._header = head.finish();
    this._headerSent = false;
    if (head.hasExpect) this._send("", "latin1");
  },

  _send(data, encoding, callback) {
    if (this._headerSent || !this._header) return this._writeRaw(data, encoding, callback);
    this._headerSent = true;
    if (typeof data === "string" && encoding === "latin1") return this._writeRaw(this._header + data, encoding, callback);
    this._writeRaw(this._header, "latin1");
    return this._writeRaw(data, encoding, callback);
  },

  _writeRaw(data, encoding, callback) {
    const { socket } = this;
    if (socket?.destroyed) return false;
    if (typeof encoding === "function") [encoding, callback] = [null, encoding];
    if (socket?._httpMessage === this && socket.writable) {
      if (this.outputData.length > 0) this._flushOutput(socket);
      return socket.write(data, encoding, callback);
    }
    this.outputData.push({ data, encoding, callback });
    this.outputSize += data.length;
    this._onPendingData(data.length);
    return this.outputSize < this[ownMark];
  },

  // Once it has its socket.
  _flush() {
    const { socket } = this;
    if (!socket?.writable) return;
    const hasRoom = this._flushOutput(socket);
    if (this.finished) this._finish();
    else if (hasRoom) announceDrain(this);
  },

  _flushOutput(socket) {
    for (; this[corkCount] > 0; this[corkCount]--) socket.cork();
    if (this.outputData.length === 0) return undefined;
    const { outputData, outputSize } = this;
    this.outputData = [];
    this.outputSize = 0;
    let hasRoom;
    socket.cork();
    for (const { data, encoding, callback } of outputData) hasRoom = socket.write(data, encoding, callback);
    socket.uncork();
    this._onPendingData(-outputSize);
    return hasRoom;
  },

  _finish() {
    this.emit("prefinish");
  },

  [EventEmitter.captureRejectionSymbol](error) {
    this.destroy(error);
  },
});

addMembers(OutgoingMessage.prototype, {
  get connection() {
    return this.socket;
  },
  set connection(socket) {
    this.socket = socket;
  },
  get headersSent() {
    return Boolean(this._header);
  },
  get errored() {
    return this[failure];
  },
  get closed() {
    return this._closed;
  },
  get writableEnded() {
    return this.finished;
  },
  get writableFinished() {
    return this.finished && this.outputSize === 0 && (!this.socket || this.socket.writableLength === 0);
  },
  get writableNeedDrain() {
    return !this.destroyed && !this.finished && this[needsDrain];
  },
  get writableObjectMode() {
    return false;
  },
  get writableLength() {
    return this.outputSize + (this.socket?.writableLength ?? 0);
  },
  get writableHighWaterMark() {
    return this.socket ? this.socket.writableHighWaterMark : this[ownMark];
  },
  get writableCorked() {
    return this[corkCount] + (this.socket?.writableCorked ?? 0);
  },
  // Deprecated, but old middleware reads it.
  get _headers() {
    return this.getHeaders();
  },
  set _headers(fields) {
    this[fieldList] = fields ? Object.entries(fields).flatMap(([name, value]) => [name.toLowerCase(), name, value]) : null;
  },
});

function announceDrain(message) {
  if (!message?.[needsDrain] || message.finished) return;
  message[needsDrain] = false;
  message.emit("drain");
}

function announceClose(message) {
  if (message._closed) return;
  message.destroyed = message._closed = true;
  message.emit("close");
}

module.exports = { announceClose, announceDrain, failure, OutgoingMessage };
