// ServerResponse.
const { checkType, coded, invalidValue } = require("internal/errors");
const { checkName, checkValue, hasForbiddenCharacter, headersSent, invalidCharacter, SAYS_CHUNKED } = require("internal/http/fields");
const { fieldList } = require("internal/http/head");
const { announceClose, OutgoingMessage } = require("internal/http/outgoing");
const STATUS_CODES = require("internal/http/status_codes");
const { extend } = require("internal/objects");

const LINK = /^<[^>\r\n]*>(?:\s*;\s*[^;"\s]+(?:=(?:"[^;"\s]*"|[^;"\s]*))?)*$/;
const usualLines = []; // By status, with its usual reason.

function ServerResponse(request, options) {
  OutgoingMessage.call(this, options);
  this.req = request;
  this.sendDate = true;
  this._sent100 = false;
  this._expect_continue = false;
  if (request.method === "HEAD") this._hasBody = false;
  if (request.httpVersionMajor < 1 || request.httpVersionMinor < 1) {
    this.useChunkedEncodingByDefault = SAYS_CHUNKED.test(request.headers.te);
    this.shouldKeepAlive = false;
  }
}

function statusLine(status, reason) {
  if (reason === STATUS_CODES[status]) return (usualLines[status] ??= `HTTP/1.1 ${status} ${reason}\r\n`);
  const text = `${reason}`;
  if (hasForbiddenCharacter(text)) throw invalidCharacter("statusMessage");
  return `HTTP/1.1 ${status} ${text}\r\n`;
}

// A list may have a name twice, but takes the place of what was set before.
function merge(response, fields) {
  if (!Array.isArray(fields)) {
    for (const name of Object.keys(fields)) if (name) response.setHeader(name, fields[name]);
    return;
  }
  const list = Array.isArray(fields[0]) ? fields.flat() : fields;
  if (list.length % 2 !== 0) throw invalidValue("headers", fields);
  for (let index = 0; index < list.length; index += 2) response.removeHeader(list[index]);
  for (let index = 0; index < list.length; index += 2) if (list[index]) response.appendHeader(list[index], list[index + 1]);
}

function joinLinks(given) {
  const links = Array.isArray(given) ? given : [given];
  if (links.every(link => typeof link === "string" && LINK.test(link))) return links.join(", ");
  throw invalidValue("hints", given, 'must be an array or string of format "</styles.css>; rel=preload; as=style"');
}

function closeResponse() {
  if (this._httpMessage) announceClose(this._httpMessage);
}

// A server's own connections tell their responses of the end, and so need no listener for each.
function takeSocket(response, socket) {
  socket._httpMessage = response;
  response.socket = socket;
  response.emit("socket", socket);
  response._flush();
}

extend(ServerResponse, OutgoingMessage, {
  statusCode: 200,
  statusMessage: undefined,

  writeHead(given, reason, fields) {
    if (this._header) throw headersSent("write");
    const status = given | 0;
    if (status < 100 || status > 999) throw coded(RangeError, "ERR_HTTP_INVALID_STATUS_CODE", binding.format("Invalid status code: %s", given));
    if (typeof reason === "string") {
      this.statusMessage = reason;
    } else {
      this.statusMessage ||= STATUS_CODES[status] ?? "unknown";
      fields ??= reason;
    }
    this.statusCode = status;
    const hasOwnFields = Boolean(this[fieldList]);
    if (fields && hasOwnFields) merge(this, fields);
    const line = statusLine(status, this.statusMessage);
    if (status < 200 || status === 204 || status === 304) this._hasBody = false;
    // The client may or may not send the body that it was not asked for, so nothing can follow.
    if (this._expect_continue && !this._sent100) this.shouldKeepAlive = false;
    this._storeHeader(line, hasOwnFields ? null : fields);
    return this;
  },
  _implicitHeader() {
    this.writeHead(this.statusCode);
  },

  writeContinue(callback) {
    this._writeRaw("HTTP/1.1 100 Continue\r\n\r\n", "latin1", callback);
    this._sent100 = true;
  },
  writeProcessing(callback) {
    this._writeRaw("HTTP/1.1 102 Processing\r\n\r\n", "latin1", callback);
  },
  writeEarlyHints(hints, callback) {
    const { link, ...others } = checkType(hints, "hints", "object");
    const links = link === undefined || link === null ? "" : joinLinks(link);
    if (links === "") return;
    let head = "HTTP/1.1 103 Early Hints\r\n";
    for (const [name, value] of [["Link", links], ...Object.entries(others)]) {
      const text = `${value}`;
      checkName(name);
      checkValue(name, text);
      head += `${name}: ${text}\r\n`;
    }
    this._writeRaw(`${head}\r\n`, "latin1", callback);
  },

  assignSocket(socket) {
    if (socket._httpMessage) throw coded(Error, "ERR_HTTP_SOCKET_ASSIGNED", "ServerResponse has an already assigned socket");
    socket.on("close", closeResponse);
    takeSocket(this, socket);
  },
  detachSocket(socket) {
    socket.removeListener("close", closeResponse);
    socket._httpMessage = this.socket = null;
  },
});
ServerResponse.prototype.writeHeader = ServerResponse.prototype.writeHead;

module.exports = { ServerResponse, takeSocket };
