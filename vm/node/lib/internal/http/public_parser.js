// Node's HTTPParser, with which a package reads messages that come from no socket. weft's own modules do not use it.
const { checkView, toBytes } = require("internal/encodings");
const { checkOneOf } = require("internal/errors");
const { describeFault, FACTS, maxHeaderSize, STOPS } = require("internal/http/parser");
const { createHttpParser, decideHttpBody, parseHttp, takeHttpTrailers } = require("internal/net/binding");

const [REQUEST, RESPONSE] = [1, 2];
// A parser's callbacks are its properties with these numbers. The last two are never called.
const [kOnMessageBegin, kOnHeaders, kOnHeadersComplete, kOnBody, kOnMessageComplete] = [0, 1, 2, 3, 4];
const [kOnExecute, kOnTimeout] = [5, 6];
const [SKIP_BODY, UPGRADE] = [1, 2]; // What the callback for a head may answer.

class HTTPParser {
  #native = null;
  #readsRequests = false;
  #isUnderWay = false;
  #upgrades = false;
  #report = new Float64Array(6);

  initialize(type, resource, headLimit, isLenient) {
    this.#readsRequests = checkOneOf(type, "type", [REQUEST, RESPONSE]) === REQUEST;
    this.#native = createHttpParser(this.#readsRequests, headLimit || maxHeaderSize, Boolean(isLenient));
    this.#isUnderWay = this.#upgrades = false;
  }

  // Gives the number of bytes that it used, which is fewer than all only after an upgrade; or else an error.
  execute(view) {
    const bytes = Buffer.from(toBytes(checkView(view, "buffer")));
    let offset = 0;
    while (offset < bytes.length) {
      offset = this.#step(bytes, offset);
      if (typeof offset !== "number" || (this.#upgrades && !this.#isUnderWay)) break;
    }
    return offset;
  }

  // At the end of the input. Gives an error if a message was cut short.
  finish() {
    const outcome = this.#step(Buffer.alloc(0), 0);
    return typeof outcome === "number" ? undefined : outcome;
  }

  // It belongs to no pool or server, and the collector frees it.
  close() {}
  free() {}
  remove() {}

  #step(bytes, start) {
    const native = this.#native;
    if (native === null) throw new Error("The HTTPParser has not been initialized");
    const found = parseHttp(native, bytes, start, this.#report);
    const [stop, offset, facts, ...startLine] = this.#report;
    if (!this.#isUnderWay && (facts & FACTS.isUnderWay) !== 0) {
      this.#isUnderWay = true;
      this[kOnMessageBegin]?.();
    }
    if (stop === STOPS.endOfHead) {
      this.#endHead(native, found, facts, startLine);
      return offset;
    }
    for (let index = 0; index < found?.length; index += 2)
      this[kOnBody]?.(bytes.subarray(found[index], found[index + 1]));
    if (stop === STOPS.endOfMessage) {
      this.#isUnderWay = false;
      if ((facts & FACTS.hasTrailers) !== 0) {
        const trailers = takeHttpTrailers(native).slice(0, -1);
        this[kOnHeaders]?.(trailers, "");
      }
      this[kOnMessageComplete]?.();
    }
    return stop === STOPS.fault ? describeFault(native, offset) : offset;
  }

  #endHead(native, fields, facts, [major, minor, number]) {
    const text = fields.pop();
    const subject = this.#readsRequests ? [number, text, undefined, undefined] : [undefined, undefined, number, text];
    const [upgrades, keepsAlive] = [(facts & FACTS.upgrades) !== 0, (facts & FACTS.keepsAlive) !== 0];
    const answer = this[kOnHeadersComplete]?.(major, minor, fields, ...subject, upgrades, keepsAlive);
    this.#upgrades = upgrades || answer === UPGRADE;
    decideHttpBody(native, answer === SKIP_BODY, this.#upgrades);
  }
}

Object.assign(HTTPParser, { REQUEST, RESPONSE, kOnMessageBegin, kOnHeaders, kOnHeadersComplete, kOnBody });
Object.assign(HTTPParser, { kOnMessageComplete, kOnExecute, kOnTimeout });

module.exports = { HTTPParser };
