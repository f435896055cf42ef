const { decode, encode, find, isArrayBuffer, normalize, toBytes, wholeLength } = require("internal/encodings");
const {
  checkInteger,
  checkType,
  coded,
  invalidType,
  invalidValue,
  outOfRange,
  withMissing,
} = require("internal/errors");
const { customInspect } = require("internal/objects");

const MAX_LENGTH = 2 ** 32,
  MAX_STRING_LENGTH = 2 ** 29 - 24,
  INSPECT_MAX_BYTES = 50;

// It makes every Buffer, and shares its prototype with the function that scripts see.
class Storage extends Uint8Array {}

function Buffer(value, encodingOrOffset, length) {
  return typeof value === "number" ? Buffer.alloc(value) : Buffer.from(value, encodingOrOffset, length);
}
Buffer.prototype = Storage.prototype;
Buffer.prototype.constructor = Buffer;
Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: Storage, configurable: true });

const { fill: fillBytes, set: setBytes, subarray } = Uint8Array.prototype;

function checkBytes(value, name) {
  if (!ArrayBuffer.isView(value)) throw invalidType(name, "an instance of Buffer or Uint8Array", value);
  return toBytes(value);
}

// Unlike in `subarray`, a negative bound is 0.
function range(bytes, start = 0, end = bytes.length) {
  return start === 0 && end >= bytes.length ? bytes : subarray.call(bytes, Math.max(start, 0), Math.max(end, 0));
}

function allocate(size) {
  const isValid = checkType(size, "size", "number") >= 0 && size <= MAX_LENGTH;
  if (!isValid) throw outOfRange("size", `>= 0 && <= ${MAX_LENGTH}`, size);
  return new Storage(size);
}

function search(buffer, value, offset, encoding, isForward) {
  if (typeof offset === "string") [offset, encoding] = [undefined, offset];
  const needle = typeof value === "number" ? Uint8Array.of(value) : toBytes(value, encoding, "value");
  let from = Number.isNaN(+offset) ? (isForward ? 0 : buffer.length) : Math.trunc(offset);
  if (from < 0) from += buffer.length;
  if (from < 0 && !isForward) return -1;
  return binding.findBytes(buffer, needle, Math.min(Math.max(from, 0), buffer.length), isForward);
}

function swapper(size) {
  return function () {
    if (this.length % size !== 0)
      throw coded(RangeError, "ERR_INVALID_BUFFER_SIZE", `Buffer size must be a multiple of ${size * 8}-bits`);
    for (let offset = 0; offset < this.length; offset += size) range(this, offset, offset + size).reverse();
    return this;
  };
}

Object.assign(Buffer, {
  poolSize: 8192,
  allocUnsafe: allocate,
  allocUnsafeSlow: allocate,
  alloc: (size, fill, encoding) => (fill && size > 0 ? allocate(size).fill(fill, encoding) : allocate(size)),
  isBuffer: value => value instanceof Buffer,
  isEncoding: name => typeof name === "string" && find(name) !== undefined,
  copyBytesFrom: (view, offset = 0, length = view.length) =>
    new Storage(toBytes(view.subarray(offset, offset + length))),
  of: (...bytes) => new Storage(bytes),
  byteLength: (value, encoding) => toBytes(value, find(encoding), "string").length,
  compare: (left, right) => binding.compareBytes(checkBytes(left, "buf1"), checkBytes(right, "buf2")),

  from(value, encodingOrOffset, length) {
    if (typeof value === "string")
      return new Storage(encode(value, typeof encodingOrOffset === "string" && encodingOrOffset));
    if (isArrayBuffer(value)) return new Storage(value, encodingOrOffset, length);
    if (typeof value === "object" && value !== null) {
      const primitive = value[Symbol.toPrimitive]?.("string") ?? value.valueOf?.();
      if (typeof primitive === "string") return Buffer.from(primitive, encodingOrOffset);
      if (value.length !== undefined || ArrayBuffer.isView(value)) return new Storage(value);
      if (value.type === "Buffer" && Array.isArray(value.data)) return new Storage(value.data);
    }
    throw invalidType("value", "a string, a Buffer, an ArrayBuffer, an Array or an array-like object", value);
  },
  concat(list, length) {
    if (!Array.isArray(list)) throw invalidType("list", "an instance of Array", list);
    const parts = list.map((part, index) => checkBytes(part, `list[${index}]`));
    const joined = allocate(length ?? parts.reduce((sum, part) => sum + part.length, 0));
    let offset = 0;
    for (const part of parts) offset += Buffer.prototype.copy.call(part, joined, offset);
    return joined;
  },
});

Object.assign(Buffer.prototype, require("internal/buffer_numbers"), {
  swap16: swapper(2),
  swap32: swapper(4),
  swap64: swapper(8),

  toString(encoding, start, end) {
    return decode(range(this, start, end), encoding);
  },
  toLocaleString(...options) {
    return this.toString(...options);
  },
  toJSON() {
    return { type: "Buffer", data: Array.from(this) };
  },
  slice(start, end) {
    return subarray.call(this, start, end);
  },
  equals(other) {
    return binding.compareBytes(this, checkBytes(other, "otherBuffer")) === 0;
  },
  indexOf(value, offset, encoding) {
    return search(this, value, offset, encoding, true);
  },
  lastIndexOf(value, offset, encoding) {
    return search(this, value, offset, encoding, false);
  },
  includes(value, offset, encoding) {
    return search(this, value, offset, encoding, true) >= 0;
  },

  compare(target, targetStart, targetEnd, start, end) {
    return binding.compareBytes(range(this, start, end), range(checkBytes(target, "target"), targetStart, targetEnd));
  },
  copy(target, targetStart = 0, start = 0, end = this.length) {
    const room = checkBytes(target, "target").length - checkInteger(targetStart, "targetStart");
    const part = range(this, checkInteger(start, "sourceStart"), Math.min(end, start + room));
    if (part.length > 0) setBytes.call(toBytes(target), part, targetStart);
    return part.length;
  },
  write(text, ...rest) {
    const encoding = normalize(rest.find(option => typeof option === "string"));
    const [offset = 0, length = Infinity] = rest.map(option => (typeof option === "string" ? undefined : option));
    const room = Math.min(length, this.length - checkInteger(offset, "offset", 0, this.length));
    const bytes = toBytes(checkType(text, "string", "string"), encoding);
    const count =
      room >= bytes.length ? bytes.length : encoding.startsWith("utf") ? wholeLength(bytes, encoding, room) : room;
    setBytes.call(this, range(bytes, 0, count), offset);
    return count;
  },
  fill(value, ...rest) {
    const [start = 0, end = this.length] = rest.map(option => (typeof option === "string" ? undefined : option));
    checkInteger(start, "offset");
    checkInteger(end, "end", 0, this.length);
    if (value === "" || (typeof value !== "string" && !ArrayBuffer.isView(value)))
      return fillBytes.call(this, value, start, end);
    const pattern = toBytes(
      value,
      rest.find(option => typeof option === "string"),
    );
    if (pattern.length === 0) throw invalidValue("value", value);
    for (let index = start; index < end; index++) this[index] = pattern[(index - start) % pattern.length];
    return this;
  },
  [customInspect]() {
    const more = this.length - INSPECT_MAX_BYTES;
    const digits = decode(range(this, 0, INSPECT_MAX_BYTES), "hex").replace(/..(?!$)/g, "$& ");
    return `<Buffer ${digits}${more > 0 ? ` ... ${more} more byte${more > 1 ? "s" : ""}` : ""}>`;
  },
});

// Such as `utf8Slice` and `utf8Write`, which Node does not document, and packages use for speed.
for (const encoding of ["ascii", "base64", "base64url", "hex", "latin1", "ucs2", "utf8"]) {
  Buffer.prototype[`${encoding}Slice`] = function (start, end) {
    return decode(range(this, start, end), encoding);
  };
  Buffer.prototype[`${encoding}Write`] = function (text, offset, length) {
    return Buffer.prototype.write.call(this, text, offset, length, encoding);
  };
}

const invalidCharacter = () =>
  new DOMException("Invalid character", "InvalidCharacterError");

module.exports = withMissing("buffer", "transcode", {
  Buffer,
  SlowBuffer: function SlowBuffer(size) {
    return allocate(size);
  },
  INSPECT_MAX_BYTES,
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  constants: { MAX_LENGTH, MAX_STRING_LENGTH },
  isAscii: data => toBytes(data).every(byte => byte < 0x80),
  isUtf8: data => binding.compareBytes(toBytes(decode(toBytes(data))), toBytes(data)) === 0,

  btoa(text) {
    if (/[^\0-\xff]/.test(text)) throw invalidCharacter();
    return decode(toBytes(`${text}`, "latin1"), "base64");
  },
  atob(text) {
    let digits = `${text}`.replace(/[\t\n\f\r ]/g, "");
    if (digits.length % 4 === 0) digits = digits.replace(/==?$/, "");
    if (digits.length % 4 === 1 || /[^A-Za-z0-9+/]/.test(digits)) throw invalidCharacter();
    return decode(toBytes(digits, "base64"), "latin1");
  },
});
require("internal/objects").defineLazily(module.exports, {
  Blob: () => require("internal/blob").Blob,
  File: () => require("internal/blob").File,
});
