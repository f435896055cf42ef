// Between text and bytes. The binding numbers the encodings in the order of NAMES.
const { coded, invalidType } = require("internal/errors");

const { isArrayBuffer, isUint8Array } = binding;

const MAX_STRING_LENGTH = 2 ** 29 - 24;
const NAMES = ["utf8", "latin1", "ascii", "utf16le", "hex", "base64", "base64url"];
const UTF8 = 0;
const NUMBERS = new Map([
  ...NAMES.map((name, number) => [name, number]),
  ["utf-8", UTF8],
  ["binary", NAMES.indexOf("latin1")],
  ...["utf-16le", "ucs2", "ucs-2"].map(name => [name, NAMES.indexOf("utf16le")]),
]);

// These two give undefined for an unknown name.
const findNumber = name => NUMBERS.get(name) ?? NUMBERS.get(String(name).toLowerCase());
const find = name => NAMES[findNumber(name)];

const unknownEncoding = name => coded(TypeError, "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${String(name)}`);

// From here on, no name means UTF-8, and an unknown one is an error.
function numberOf(name) {
  const number = name ? findNumber(name) : UTF8;
  if (number === undefined) throw unknownEncoding(name);
  return number;
}

const normalize = name => NAMES[numberOf(name)];

// The binding gives undefined for a text that is too long.
function checkedText(text) {
  if (text !== undefined) return text;
  const message = `Cannot create a string longer than 0x${MAX_STRING_LENGTH.toString(16)} characters`;
  throw coded(Error, "ERR_STRING_TOO_LONG", message);
}

const decode = (bytes, encoding, start = 0, end = Number.MAX_SAFE_INTEGER) =>
  checkedText(binding.decode(bytes, numberOf(encoding), start, end));

// A Uint8Array, which shares the memory of anything but a string.
function toBytes(data, encoding, name = "data") {
  if (typeof data === "string") return binding.encode(data, numberOf(encoding), null);
  if (isUint8Array(data)) return data;
  if (binding.isDetached(data)) return new Uint8Array(0);
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (isArrayBuffer(data)) return new Uint8Array(data);
  throw invalidType(name, "of type string or an instance of Buffer, TypedArray, or DataView", data);
}

function checkUint8Array(value, name) {
  if (!isUint8Array(value)) throw invalidType(name, "an instance of Buffer or Uint8Array", value);
  return value;
}

function checkView(value, name) {
  if (!ArrayBuffer.isView(value)) throw invalidType(name, "an instance of Buffer, TypedArray, or DataView", value);
  return value;
}

const holdsBytes = value => ArrayBuffer.isView(value) || isArrayBuffer(value);

module.exports = {
  checkedText,
  checkUint8Array,
  checkView,
  decode,
  find,
  findNumber,
  holdsBytes,
  isArrayBuffer,
  isUint8Array,
  MAX_STRING_LENGTH,
  normalize,
  numberOf,
  toBytes,
  unknownEncoding,
  UTF8,
};
