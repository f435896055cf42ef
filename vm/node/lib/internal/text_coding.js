// TextEncoder and TextDecoder.
const { decode, toBytes, wholeLength } = require("internal/encodings");
const { coded } = require("internal/errors");

const LABELS = [
  ["utf-8", /^(unicode-1-1-)?utf-?8$/],
  ["utf-16le", /^(utf-16(le)?|ucs-2|unicode)$/],
  ["utf-16be", /^utf-16be$/],
  ["windows-1252", /^(windows-1252|cp1252|latin1|l1|iso-?8859-1|(us-)?ascii)$/],
];
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ"; // From 0x80.

class TextEncoder {
  get encoding() {
    return "utf-8";
  }

  encode(text = "") {
    return toBytes(`${text}`);
  }

  encodeInto(text, target) {
    const bytes = this.encode(text);
    const fitting = bytes.subarray(0, wholeLength(bytes, "utf8", Math.min(bytes.length, target.length)));
    target.set(fitting);
    return { read: decode(fitting).length, written: fitting.length };
  }
}

class TextDecoder {
  #encoding;
  #options;
  #held = [];
  #isAtStart = true;

  constructor(label = "utf-8", options = undefined) {
    this.#encoding = LABELS.find(([, pattern]) => pattern.test(`${label}`.trim().toLowerCase()))?.[0];
    if (!this.#encoding)
      throw coded(RangeError, "ERR_ENCODING_NOT_SUPPORTED", `The "${label}" encoding is not supported`);
    this.#options = { ...options };
  }

  get encoding() {
    return this.#encoding;
  }
  get fatal() {
    return Boolean(this.#options.fatal);
  }
  get ignoreBOM() {
    return Boolean(this.#options.ignoreBOM);
  }

  decode(input = new Uint8Array(0), options = undefined) {
    let bytes = toBytes(input, undefined, "input");
    if (this.#encoding === "windows-1252")
      return decode(bytes, "latin1").replace(/[\x80-\x9f]/g, control => WINDOWS_1252[control.charCodeAt(0) - 0x80]);
    if (this.#held.length > 0) bytes = require("buffer").Buffer.concat([this.#held, bytes]);
    const encoding = this.#encoding === "utf-8" ? "utf8" : "utf16le";
    const ordered = this.#encoding === "utf-16be" ? bytes.map((byte, index) => bytes[index ^ 1]) : bytes;
    const length = options?.stream ? wholeLength(ordered, encoding) : bytes.length;
    this.#held = Uint8Array.from(bytes.subarray(length));
    const text = this.#convert(ordered.subarray(0, length), encoding);
    const hasMark = this.#isAtStart && !this.ignoreBOM && text.startsWith("\ufeff");
    this.#isAtStart = !options?.stream || (this.#isAtStart && length === 0);
    return hasMark ? text.slice(1) : text;
  }

  #convert(bytes, encoding) {
    let text = decode(bytes, encoding);
    if (encoding === "utf16le") text = text.toWellFormed() + (bytes.length % 2 === 1 ? "\ufffd" : "");
    if (this.fatal && binding.compareBytes(toBytes(text, encoding), bytes) !== 0) {
      throw coded(
        TypeError,
        "ERR_ENCODING_INVALID_ENCODED_DATA",
        `The encoded data was not valid for encoding ${this.#encoding}`,
      );
    }
    return text;
  }
}

module.exports = { TextDecoder, TextEncoder };
