// Between text and bytes. The binding numbers the encodings in the order of this list.
const { coded, invalidType } = require("internal/errors");

const NAMES = ["utf8", "latin1", "ascii", "utf16le", "hex", "base64", "base64url"];
const ALIASES = new Map([
  ["utf-8", "utf8"],
  ["binary", "latin1"],
  ["utf-16le", "utf16le"],
  ["ucs2", "utf16le"],
  ["ucs-2", "utf16le"],
  ...NAMES.map(name => [name, name]),
]);

const find = name => ALIASES.get(name) ?? ALIASES.get(String(name).toLowerCase());

function normalize(name) {
  const known = name ? find(name) : "utf8";
  if (!known) throw coded(TypeError, "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${name}`);
  return known;
}

const encode = (text, encoding) => binding.encode(text, NAMES.indexOf(normalize(encoding))); // An ArrayBuffer.
const decode = (bytes, encoding) => binding.decode(bytes, NAMES.indexOf(normalize(encoding)));
const isArrayBuffer = value => /^(Shared)?ArrayBuffer$/.test(binding.classOf(value));

// A Uint8Array, which shares the memory of anything but a string.
function toBytes(data, encoding, name = "data") {
  if (data instanceof Uint8Array) return data;
  if (typeof data === "string") return new Uint8Array(encode(data, encoding));
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (isArrayBuffer(data)) return new Uint8Array(data);
  throw invalidType(name, "of type string or an instance of Buffer, TypedArray, or DataView", data);
}

// How many of the first `end` bytes make whole characters, or whole groups of base64.
function wholeLength(bytes, encoding, end = bytes.length) {
  if (encoding.startsWith("base64")) return end - (end % 3);
  if (encoding === "utf16le") {
    end -= end % 2;
    return (bytes[end - 1] & 0xfc) === 0xd8 ? end - 2 : end;
  }
  for (let back = 1; encoding === "utf8" && back <= Math.min(end, 3); back++) {
    const byte = bytes[end - back];
    if ((byte & 0xc0) !== 0x80) return byte < 0xf8 && Math.clz32(~byte << 24) > back ? end - back : end;
  }
  return end;
}

module.exports = { decode, encode, find, isArrayBuffer, normalize, toBytes, wholeLength };
