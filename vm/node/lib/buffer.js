// Buffer itself is in internal/buffer. Here are the module's other functions.
const { allocate, Buffer, fromString, MAX_LENGTH } = require("internal/buffer/class");
const { settings } = require("internal/buffer/methods");
const { checkedText, checkUint8Array, decode, find, holdsBytes, MAX_STRING_LENGTH } = require("internal/encodings");
const { checkNumber, coded, invalidType, missingArguments } = require("internal/errors");
const { defineLazily } = require("internal/objects");

function SlowBuffer(size) {
  return allocate(size);
}
Object.setPrototypeOf(SlowBuffer, Uint8Array);
Object.setPrototypeOf(SlowBuffer.prototype, Uint8Array.prototype);

function checkInput(input) {
  if (!holdsBytes(input)) throw invalidType("input", "an instance of ArrayBuffer, Buffer, or TypedArray", input);
  if (binding.isDetached(input)) throw coded(Error, "ERR_INVALID_STATE", "Cannot validate on a detached buffer");
  return input;
}

// The encodings that `transcode` knows, each with a pattern for the characters that it cannot hold.
const LACKING = { ascii: /[\x80-\u{10ffff}]/gu, latin1: /[\u0100-\u{10ffff}]/gu, utf8: null, utf16le: null };

function transcode(source, fromEncoding, toEncoding) {
  if (checkUint8Array(source, "source").length === 0) return allocate(0);
  const refusal = (code, errno) => coded(Error, code, `Unable to transcode Buffer [${code}]`, { errno });
  const [from, to] = [fromEncoding, toEncoding].map(name => find(name || "utf8"));
  if (!Object.hasOwn(LACKING, from) || !Object.hasOwn(LACKING, to)) throw refusal("U_ILLEGAL_ARGUMENT_ERROR", 1);
  let text = decode(source, from === "ascii" ? "latin1" : from);
  if (from === "ascii" && to !== "utf16le") text = text.replace(LACKING.ascii, "\ufffd");
  const isWellFormed = from === "utf8" ? binding.isUtf8(source) : text.isWellFormed();
  if (!isWellFormed && from !== to && !LACKING[to]) throw refusal("U_INVALID_CHAR_FOUND", 10);
  if (from === "utf16le" && to === from) text = text.toWellFormed() + (source.length % 2 === 0 ? "" : "\ufffd");
  return fromString(LACKING[to] ? text.replace(LACKING[to], "?") : text, to);
}

const invalidCharacter = (message = "Invalid character") => new DOMException(message, "InvalidCharacterError");

function btoa(input) {
  if (arguments.length === 0) throw missingArguments("input");
  const digits = binding.latin1ToBase64(`${input}`);
  if (digits === null) throw invalidCharacter();
  return checkedText(digits);
}

// https://infra.spec.whatwg.org/#forgiving-base64-decode
function atob(input) {
  if (arguments.length === 0) throw missingArguments("input");
  let digits = `${input}`;
  const text = binding.base64ToLatin1(digits) ?? binding.base64ToLatin1((digits = digits.replace(/[\t\n\f\r ]/g, "")));
  if (text !== null) return text;
  throw invalidCharacter(
    /^[A-Za-z0-9+/]*$/.test(digits) ? "The string to be decoded is not correctly encoded." : undefined,
  );
}

module.exports = {
  Buffer,
  SlowBuffer,
  transcode,
  isUtf8: input => binding.isUtf8(checkInput(input)),
  isAscii: input => binding.isAscii(checkInput(input)),
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  btoa,
  atob,
  constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),
  get INSPECT_MAX_BYTES() {
    return settings.inspectMaxBytes;
  },
  set INSPECT_MAX_BYTES(count) {
    settings.inspectMaxBytes = checkNumber(count, "INSPECT_MAX_BYTES", 0);
  },
};
defineLazily(module.exports, {
  Blob: () => require("internal/blob").Blob,
  File: () => require("internal/blob").File,
  resolveObjectURL: () => require("internal/blob").resolveObjectURL,
});
