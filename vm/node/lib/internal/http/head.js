// Writes out the head of an outgoing message, and settles from it how the body is framed and whether the connection stays.
const { coded, invalidValue } = require("internal/errors");
const { checkName, checkValue, SAYS_CHUNKED } = require("internal/http/fields");

const fieldList = Symbol("fieldList"); // For each header that is set: its name in lower case, as it was given, and its value.
const uniqueNames = Symbol("uniqueNames"); // Of headers whose values share a line.

const SAYS_CLOSE = /\bclose\b/i;

let dateSecond = 0;
let dateLine = "";

function currentDateLine() {
  const second = Math.floor(Date.now() / 1000);
  if (second !== dateSecond) dateLine = `Date: ${new Date(second * 1000).toUTCString()}\r\n`;
  dateSecond = second;
  return dateLine;
}

class Head {
  hasConnection = false;
  hasLength = false;
  hasCoding = false;
  hasDate = false;
  hasExpect = false;
  hasTrailer = false;

  constructor(message, firstLine) {
    this.message = message;
    this.text = firstLine;
  }

  // As `writeHead` takes them: an object, a list of pairs, or a list of names and values in turn.
  addGiven(fields) {
    if (!Array.isArray(fields)) {
      for (const name of Object.keys(fields)) this.add(checkName(name), name, fields[name]);
    } else if (Array.isArray(fields[0])) {
      for (const [name, value] of fields) this.add(checkName(name), name, value);
    } else {
      if (fields.length % 2 !== 0) throw invalidValue("headers", fields);
      for (let index = 0; index < fields.length; index += 2) this.add(checkName(fields[index]), fields[index], fields[index + 1]);
    }
  }

  add(key, name, value) {
    if (!Array.isArray(value)) this.#addLine(key, name, value);
    else if ((key === "cookie" && value.length > 1) || this.message[uniqueNames]?.has(key)) this.#addLine(key, name, value.join("; "));
    else for (const each of value) this.#addLine(key, name, each);
  }

  // The value is checked as it will be written, since a list or an object may have changed since it was set.
  #addLine(key, name, value) {
    const text = value === undefined || typeof value === "number" ? value : `${value}`;
    checkValue(name, text);
    this.text += `${name}: ${text}\r\n`;
    const { message } = this;
    switch (key) {
      case "connection":
        this.hasConnection = true;
        message._removedConnection = false;
        if (SAYS_CLOSE.test(text)) message._last = true;
        else message.shouldKeepAlive = true;
        break;
      case "transfer-encoding":
        this.hasCoding = true;
        message._removedTE = false;
        if (SAYS_CHUNKED.test(text)) message.chunkedEncoding = true;
        break;
      case "content-length":
        this.hasLength = true;
        message._removedContLen = false;
        message._contentLength = Number(text);
        break;
      case "date":
        this.hasDate = true;
        break;
      case "expect":
        this.hasExpect = true;
        break;
      case "trailer":
        this.hasTrailer = true;
        break;
      case "keep-alive":
        message._defaultKeepAlive = false;
        break;
    }
  }

  #addConnection() {
    const { message } = this;
    const canStay = this.hasLength || message.useChunkedEncodingByDefault || message.agent;
    if (message._removedConnection) {
      message._last = !message.shouldKeepAlive;
    } else if (!message.shouldKeepAlive || !canStay || message.maxRequestsOnConnectionReached) {
      message._last ||= !message.shouldKeepAlive || !canStay;
      this.text += "Connection: close\r\n";
    } else if (message._keepAliveTimeout && message._defaultKeepAlive) {
      const most = message._maxRequestsPerSocket > 0 ? `, max=${message._maxRequestsPerSocket}` : "";
      this.text += `Connection: keep-alive\r\nKeep-Alive: timeout=${Math.floor(message._keepAliveTimeout / 1000)}${most}\r\n`;
    } else {
      this.text += "Connection: keep-alive\r\n";
    }
  }

  // With neither a length nor chunks, only the end of the connection can end the body.
  #addFraming() {
    const { message } = this;
    if (!message._hasBody) {
      message.chunkedEncoding = false;
    } else if (!message.useChunkedEncodingByDefault) {
      message._last = true;
    } else if (!this.hasTrailer && !message._removedContLen && typeof message._contentLength === "number") {
      this.text += `Content-Length: ${message._contentLength}\r\n`;
    } else if (!message._removedTE) {
      this.text += "Transfer-Encoding: chunked\r\n";
      message.chunkedEncoding = true;
    } else {
      message._last = true;
    }
  }

  // Adds what the script has left out.
  finish() {
    const { message } = this;
    if (message.sendDate && !this.hasDate) this.text += currentDateLine();
    if (message.chunkedEncoding && (message.statusCode === 204 || message.statusCode === 304)) {
      // These have no body, and a peer that waited for its last chunk would misread the next message.
      message.chunkedEncoding = message.shouldKeepAlive = false;
    }
    if (!this.hasConnection) this.#addConnection();
    if (!this.hasLength && !this.hasCoding) this.#addFraming();
    if (this.hasTrailer && !message.chunkedEncoding) {
      throw coded(Error, "ERR_HTTP_TRAILER_INVALID", "Trailers are invalid with this transfer encoding");
    }
    return `${this.text}\r\n`;
  }
}

const readUniqueNames = names => (Array.isArray(names) ? new Set(names.map(name => name.toLowerCase())) : null);

module.exports = { fieldList, Head, readUniqueNames, uniqueNames };
