// IncomingMessage: a request that a server reads, or a response that a client does.
const { isUnheard } = require("internal/events/dispatch");
const { lowerCaseOf } = require("internal/http/fields");
const { extend } = require("internal/objects");
const { Readable } = require("internal/stream/readable");
const { addMembers } = require("internal/stream/state");

// Of these, only the first counts.
const SINGLE = new Set(
  `age authorization content-length content-type etag expires from host if-modified-since if-unmodified-since
  last-modified location max-forwards proxy-authorization referer retry-after server user-agent`.split(/\s+/),
);

function IncomingMessage(socket) {
  Readable.call(this); // It is much quicker without options.
  this._readableState.highWaterMark = socket?.readableHighWaterMark ?? this._readableState.highWaterMark;
  this._readableState.readingMore = true; // Nothing is asked of the socket until somebody reads.
  this.socket = socket;
  this.httpVersionMajor = null;
  this.httpVersionMinor = null;
  this.httpVersion = null;
  this.complete = false;
  this.rawHeaders = [];
  this.rawTrailers = [];
  this.joinDuplicateHeaders = false;
  this.aborted = false;
  this.upgrade = null;
  this.url = "";
  this.method = null;
  this.statusCode = null;
  this.statusMessage = null;
  this.client = socket;
  this._consuming = false;
  this._dumped = false;
  this._views = null; // `headers` and its kin, once they have been read.
  this._fieldLimit = Infinity;
}

// A socket that waits for its own output to go is left paused.
function resumeSocket(socket) {
  if (socket && !socket._paused && socket.readable) socket.resume();
}

extend(IncomingMessage, Readable, {
  setTimeout(milliseconds, callback) {
    if (callback) this.on("timeout", callback);
    this.socket.setTimeout(milliseconds);
    return this;
  },

  _read() {
    if (!this._consuming) this._readableState.readingMore = false;
    this._consuming = true;
    resumeSocket(this.socket);
  },

  _destroy(error, callback) {
    if (!this.readableEnded || !this.complete) {
      this.aborted = true;
      this.emit("aborted");
    }
    const finish = cause => process.nextTick(callback, cause && this.listenerCount("error") > 0 ? cause : null);
    const { socket } = this;
    if (this.complete && socket?.parser?.incoming === this) socket.parser.incoming = null;
    if (!this.aborted || !socket || socket.destroyed) return finish(error);
    socket.destroy(error);
    const stop = require("internal/stream/finished").finished(socket, failure => {
      stop();
      finish(failure && failure.code !== "ERR_STREAM_PREMATURE_CLOSE" ? failure : error);
    });
  },

  _addHeaderLine(name, value, target) {
    const key = lowerCaseOf(name);
    const known = target[key];
    if (key === "set-cookie") (target[key] ??= []).push(value);
    else if (typeof known !== "string") target[key] = value;
    else if (key === "cookie") target[key] = `${known}; ${value}`;
    else if (this.joinDuplicateHeaders || !SINGLE.has(key)) target[key] = `${known}, ${value}`;
  },

  // Drops the rest of the body, so that the next message can be read.
  _dump() {
    if (this._dumped) return;
    this._dumped = true;
    this.removeAllListeners("data");
    this.resume();
  },
});

function joinedFields(message, raw) {
  const fields = {};
  const end = Math.min(raw.length, message._fieldLimit);
  for (let index = 0; index < end; index += 2) message._addHeaderLine(raw[index], raw[index + 1], fields);
  return fields;
}

function distinctFields(message, raw) {
  const fields = { __proto__: null };
  const end = Math.min(raw.length, message._fieldLimit);
  for (let index = 0; index < end; index += 2) (fields[lowerCaseOf(raw[index])] ??= []).push(raw[index + 1]);
  return fields;
}

class Views {
  headers;
  headersDistinct;
  trailers;
  trailersDistinct;
}

const viewsOf = message => (message._views ??= new Views());

addMembers(IncomingMessage.prototype, {
  get connection() {
    return this.socket;
  },
  set connection(socket) {
    this.socket = socket;
  },
  get headers() {
    return (viewsOf(this).headers ||= joinedFields(this, this.rawHeaders ?? []));
  },
  set headers(fields) {
    viewsOf(this).headers = fields;
  },
  get headersDistinct() {
    return (viewsOf(this).headersDistinct ||= distinctFields(this, this.rawHeaders ?? []));
  },
  set headersDistinct(fields) {
    viewsOf(this).headersDistinct = fields;
  },
  get trailers() {
    return (viewsOf(this).trailers ||= joinedFields(this, this.rawTrailers ?? []));
  },
  set trailers(fields) {
    viewsOf(this).trailers = fields;
  },
  get trailersDistinct() {
    return (viewsOf(this).trailersDistinct ||= distinctFields(this, this.rawTrailers ?? []));
  },
  set trailersDistinct(fields) {
    viewsOf(this).trailersDistinct = fields;
  },
});

// Most requests have no body, and no listener. For one of those, this does at once what `_dump` would in five ticks.
function isUnobserved(message) {
  const state = message._readableState;
  const isPlain = message._destroy === IncomingMessage.prototype._destroy;
  return isUnheard(message) && message.complete && state.length === 0 && !state.destroyed && isPlain;
}

function closeUnobserved(message) {
  const state = message._readableState;
  message._dumped = state.flowing = state.endEmitted = state.destroyed = state.closed = state.closeEmitted = true;
}

function setTrailers(message, raw) {
  message.rawTrailers = raw;
  message.trailers = message.trailersDistinct = undefined;
}

module.exports = { closeUnobserved, IncomingMessage, isUnobserved, resumeSocket, setTrailers };
