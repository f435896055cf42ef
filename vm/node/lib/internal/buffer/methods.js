// The methods of Buffer that convert, compare, copy and search.
const encodings = require("internal/encodings");
const { checkInteger, checkType, coded, invalidType, invalidValue, outOfRange } = require("internal/errors");
const { customInspect } = require("internal/objects");

const { checkedText, checkUint8Array, decode, findNumber, isUint8Array, numberOf, toBytes, UTF8 } = encodings;
const { fill: fillWithByte, subarray } = Uint8Array.prototype;

const MAX_OFFSET = 2 ** 32;
const settings = { inspectMaxBytes: 50 };

function outOfBounds(name) {
  const message = name ? `"${name}" is outside of buffer bounds` : "Attempt to access memory outside buffer bounds";
  return coded(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS", message);
}

// Here only undefined means UTF-8: null or "" is an error.
function strictNumberOf(encoding) {
  const number = encoding === undefined ? UTF8 : findNumber(encoding);
  if (number === undefined) throw encodings.unknownEncoding(encoding);
  return number;
}

const clamp = (bound, length) => (bound > 0 ? Math.min(Math.trunc(bound), length) : 0);

// What `copy` makes of a bound.
function toInteger(bound) {
  const number = +bound;
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? Math.floor(number) : 0;
}

function search(buffer, value, offset, encoding, isForward) {
  const { length } = encodings.checkView(buffer, "buffer");
  if (typeof offset === "string") {
    encoding = offset;
    offset = undefined;
  }
  let from = Math.trunc(offset);
  if (Number.isNaN(from)) from = isForward ? 0 : length;
  if (from < 0) from += length;
  let number = UTF8;
  if (typeof value === "number") {
    value &= 0xff;
  } else if (typeof value === "string") {
    number = strictNumberOf(encoding);
  } else if (isUint8Array(value)) {
    number = encoding === undefined ? UTF8 : (findNumber(encoding) ?? UTF8);
  } else {
    throw invalidType("value", "one of type number or string or an instance of Buffer or Uint8Array", value);
  }
  if (from < 0 && !isForward && value.length !== 0) return -1;
  return binding.findBytes(buffer, value, number, clamp(from, length), isForward);
}

// The part of the bytes that `compare` looks at.
function comparedPart(bytes, start = 0, end = bytes.length, side = "") {
  checkInteger(start, `${side}Start`, 0, MAX_OFFSET);
  checkInteger(end, `${side}End`, 0, bytes.length);
  return start === 0 && end === bytes.length ? bytes : subarray.call(bytes, start, end);
}

function swap(buffer, width, native) {
  if (buffer.length % width !== 0) {
    throw coded(RangeError, "ERR_INVALID_BUFFER_SIZE", `Buffer size must be a multiple of ${width * 8}-bits`);
  }
  native(buffer);
  return buffer;
}

// The properties that a script has added, as they would stand between an object's braces.
function describeProperties(buffer, options, inspect) {
  const isShown = key => options.showHidden || Object.prototype.propertyIsEnumerable.call(buffer, key);
  const keys = binding.namedKeys(buffer).filter(isShown);
  if (keys.length === 0) return "";
  const properties = {};
  for (const key of keys) {
    Object.defineProperty(properties, key, { ...Object.getOwnPropertyDescriptor(buffer, key), enumerable: true });
  }
  return inspect(properties, { ...options, breakLength: Infinity, compact: true }).slice("{ ".length, -" }".length);
}

const methods = {
  __proto__: null,

  toString(encoding, start, end) {
    const { length } = this;
    start = start === undefined ? 0 : clamp(start, length);
    end = end === undefined ? length : clamp(end, length);
    return start < end ? checkedText(binding.decode(this, strictNumberOf(encoding), start, end)) : "";
  },
  toJSON() {
    return { type: "Buffer", data: Array.from(this) };
  },

  equals(other) {
    return checkUint8Array(other, "otherBuffer").length === this.length && binding.compareBytes(this, other) === 0;
  },
  compare(target, targetStart, targetEnd, sourceStart, sourceEnd) {
    const theirs = comparedPart(checkUint8Array(target, "target"), targetStart, targetEnd, "target");
    return binding.compareBytes(comparedPart(this, sourceStart, sourceEnd, "source"), theirs);
  },
  indexOf: function indexOf(value, offset, encoding) {
    return search(this, value, offset, encoding, true);
  },
  lastIndexOf: function lastIndexOf(value, offset, encoding) {
    return search(this, value, offset, encoding, false);
  },
  includes: function includes(value, offset, encoding) {
    return search(this, value, offset, encoding, true) >= 0;
  },

  copy(target, targetStart, sourceStart, sourceEnd) {
    if (!ArrayBuffer.isView(this)) checkUint8Array(this, "source");
    if (!ArrayBuffer.isView(target)) checkUint8Array(target, "target");
    const length = this.byteLength;
    targetStart = toInteger(targetStart);
    if (targetStart < 0) throw outOfRange("targetStart", ">= 0", targetStart);
    sourceStart = toInteger(sourceStart);
    if (sourceStart < 0 || sourceStart > length) throw outOfRange("sourceStart", `>= 0 && <= ${length}`, sourceStart);
    sourceEnd = sourceEnd === undefined ? length : toInteger(sourceEnd);
    if (sourceEnd < 0) throw outOfRange("sourceEnd", ">= 0", sourceEnd);
    return binding.copyBytes(this, sourceStart, sourceEnd, target, targetStart);
  },

  // The encoding may stand in place of the offset or of the length.
  write(text, offset, length, encoding) {
    const size = this.length;
    if (typeof offset === "string" && length === undefined) {
      encoding = offset;
      offset = undefined;
    } else if (typeof length === "string") {
      encoding = length;
      length = undefined;
    }
    const start = offset === undefined ? 0 : checkInteger(offset, "offset", 0, size);
    const end = offset === undefined || length === undefined ? size : start + checkInteger(length, "length", 0, size);
    const number = numberOf(encoding);
    if (typeof text !== "string") throw coded(TypeError, "ERR_INVALID_ARG_TYPE", "argument must be a string");
    return binding.writeText(text, number, this, start, end);
  },

  // Likewise, when the value is a string.
  fill(value, offset, end, encoding) {
    let pattern = value;
    if (typeof value === "string") {
      if (typeof offset === "string") [encoding, offset, end] = [offset, undefined, undefined];
      if (typeof end === "string") [encoding, end] = [end, undefined];
      if (encoding !== undefined && encoding !== null) checkType(encoding, "encoding", "string");
      pattern = toBytes(value, encoding);
    }
    const start = offset === undefined ? 0 : checkInteger(offset, "offset", 0, MAX_OFFSET);
    end = offset === undefined || end === undefined ? this.length : checkInteger(end, "end", 0, this.length);
    if (start >= end) return this;
    if (end > this.byteLength) throw outOfBounds();
    if (value === "" || !ArrayBuffer.isView(pattern)) return fillWithByte.call(this, value, start, end);
    if (pattern.byteLength === 0) throw invalidValue("value", value);
    binding.fillBytes(this, start, end, pattern);
    return this;
  },

  swap16() {
    return swap(this, 2, binding.swap16);
  },
  swap32() {
    return swap(this, 4, binding.swap32);
  },
  swap64() {
    return swap(this, 8, binding.swap64);
  },

  [customInspect](depth, options, inspect = binding.inspect) {
    const shown = clamp(settings.inspectMaxBytes, this.length);
    const more = this.length - shown;
    let bytes = decode(this, "hex", 0, shown).replace(/..(?!$)/g, "$& ");
    if (more > 0) bytes += ` ... ${more} more byte${more > 1 ? "s" : ""}`;
    const properties = options ? describeProperties(this, options, inspect) : "";
    return `<${this.constructor?.name || "Buffer"} ${[bytes, properties].filter(Boolean).join(", ")}>`;
  },
};
methods.toLocaleString = methods.toString;
methods.inspect = methods[customInspect];

function checkIndex(index) {
  index = Math.trunc(index) || 0;
  if (index < 0) throw coded(RangeError, "ERR_OUT_OF_RANGE", "Index out of range");
  return Math.min(index, Number.MAX_SAFE_INTEGER);
}

// Such as `utf8Slice` and `utf8Write`, which Node does not document, and packages use for speed.
for (const encoding of ["ascii", "base64", "base64url", "hex", "latin1", "ucs2", "utf8"]) {
  const number = numberOf(encoding);
  methods[`${encoding}Slice`] = function (start, end = this.length) {
    if (checkIndex(start) > this.length || checkIndex(end) > this.length) throw outOfBounds();
    return checkedText(binding.decode(this, number, checkIndex(start), checkIndex(end)));
  };
  methods[`${encoding}Write`] = function (text, offset, length = this.length) {
    const start = checkIndex(offset);
    if (start > this.length) throw outOfBounds("offset");
    return binding.writeText(checkType(text, "string", "string"), number, this, start, start + checkIndex(length));
  };
}

module.exports = { methods, outOfBounds, settings };
