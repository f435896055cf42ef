// TextEncoder and TextDecoder: https://encoding.spec.whatwg.org/#api
const { checkedText, decode, holdsBytes, isUint8Array, toBytes } = require("internal/encodings");
const { checkType, coded, invalidType } = require("internal/errors");
const { checkThis, defineInterface, toDictionary } = require("internal/web_interface");

class TextEncoder {
  #encoding = "utf-8";

  static #check(value) {
    return checkThis(value, each => #encoding in Object(each), "TextEncoder");
  }

  get encoding() {
    return TextEncoder.#check(this).#encoding;
  }

  encode(text = "") {
    TextEncoder.#check(this);
    return toBytes(`${text}`);
  }

  encodeInto(text, target) {
    TextEncoder.#check(this);
    checkType(text, "src", "string");
    if (!isUint8Array(target)) throw invalidType("dest", "an instance of Uint8Array", target);
    const counts = binding.writeUtf8(text, target);
    return { read: counts[0], written: counts[1] };
  }
}

const unknownLabel = label =>
  coded(RangeError, "ERR_ENCODING_NOT_SUPPORTED", `The "${label}" encoding is not supported`);

class TextDecoder {
  #encoding;
  #isFatal;
  #dropsMark;
  #converter; // ICU's. UTF-8 needs none until it comes in pieces.
  #isAtStart = true;

  constructor(label = "utf-8", options = undefined) {
    label = `${label}`;
    const { fatal, ignoreBOM } = toDictionary(options, "options");
    this.#encoding = label === "utf-8" ? label : require("internal/encoding_labels").encodingFor(label);
    if (this.#encoding === undefined) throw unknownLabel(label);
    this.#isFatal = Boolean(fatal);
    this.#dropsMark = !ignoreBOM;
  }

  static #check(value) {
    return checkThis(value, each => #encoding in Object(each), "TextDecoder");
  }

  get encoding() {
    return TextDecoder.#check(this).#encoding;
  }
  get fatal() {
    return TextDecoder.#check(this).#isFatal;
  }
  get ignoreBOM() {
    return !TextDecoder.#check(this).#dropsMark;
  }

  decode(input = new Uint8Array(0), options = undefined) {
    return TextDecoder.#check(this).#decode(input, options);
  }

  #decode(input, options) {
    const isLast = !toDictionary(options, "options").stream;
    if (!holdsBytes(input)) throw invalidType("input", "an instance of ArrayBuffer or ArrayBufferView", input);
    const text = this.#convert(input, isLast);
    const wasAtStart = this.#isAtStart;
    this.#isAtStart = isLast || text === null || (wasAtStart && text === "");
    if (text === null) {
      const message = `The encoded data was not valid for encoding ${this.#encoding}`;
      throw coded(TypeError, "ERR_ENCODING_INVALID_ENCODED_DATA", message);
    }
    const hasMark = wasAtStart && text.startsWith("\ufeff") && this.#encoding.startsWith("utf-");
    return hasMark && this.#dropsMark ? text.slice(1) : text;
  }

  // Null for malformed bytes, if those are fatal.
  #convert(input, isLast) {
    if (this.#encoding === "utf-8" && isLast && !this.#converter) {
      return this.#isFatal && !binding.isUtf8(input) ? null : decode(input);
    }
    this.#converter ??= binding.openConverter(this.#encoding, this.#isFatal);
    if (!this.#converter) throw unknownLabel(this.#encoding);
    return checkedText(binding.runConverter(this.#converter, input, isLast));
  }
}

defineInterface(TextEncoder, ["encoding"]);
defineInterface(TextDecoder, ["encoding", "fatal", "ignoreBOM"]);

module.exports = { TextDecoder, TextEncoder };
