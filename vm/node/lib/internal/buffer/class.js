// Buffer, and the ways to make one. Each has memory of its own: there is no pool.
const { methods, outOfBounds } = require("internal/buffer/methods");
const encodings = require("internal/encodings");
const { checkArray, checkInteger, checkNumber, invalidType } = require("internal/errors");
const { defineMembers } = require("internal/objects");

const { checkUint8Array, findNumber, holdsBytes, isArrayBuffer, numberOf, toBytes, UTF8 } = encodings;

const MAX_LENGTH = 2 ** 32;

// It makes every Buffer, and shares its prototype with the function that scripts see.
class Storage extends Uint8Array {
  constructor(source, offset, length) {
    super(source, offset, length);
  }
}
const { prototype } = Storage;

let checksLeft = 1000; // Finding the caller is slow, and a package may call the constructor very often.

function warnOfConstructor() {
  if (checksLeft === 0) return;
  checksLeft--;
  if (binding.isCalledByPackage()) return;
  checksLeft = 0;
  const message =
    "Buffer() is deprecated due to security and usability issues. " +
    "Please use the Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.";
  process.emitWarning(message, "DeprecationWarning", "DEP0005");
}

function Buffer(value, encodingOrOffset, length) {
  warnOfConstructor();
  if (typeof value !== "number") return from(value, encodingOrOffset, length);
  if (typeof encodingOrOffset === "string") throw invalidType("string", "of type string", value);
  return allocUnsafe(value);
}

function allocUnsafe(size) {
  return new Storage(checkNumber(size, "size", 0, MAX_LENGTH));
}

function alloc(size, fill, encoding) {
  const buffer = allocUnsafe(size);
  return fill === undefined || fill === 0 || size < 1
    ? buffer
    : methods.fill.call(buffer, fill, 0, undefined, encoding);
}

function fromString(text, encoding) {
  return binding.encode(text, typeof encoding === "string" ? numberOf(encoding) : UTF8, prototype);
}

function fromArrayBuffer(buffer, offset, length) {
  offset = +offset || 0;
  const room = buffer.byteLength - offset;
  if (room < 0) throw outOfBounds("offset");
  if (length === undefined) return new Storage(buffer, offset);
  length = Math.max(+length || 0, 0);
  if (length > room) throw outOfBounds("length");
  return new Storage(buffer, offset, length);
}

function fromArrayLike(list) {
  const buffer = new Storage(typeof list.length === "number" && list.length > 0 ? list.length : 0);
  if (buffer.length > 0) Uint8Array.prototype.set.call(buffer, list);
  return buffer;
}

// Undefined if the object is of no use.
function fromObject(value, encodingOrOffset, length) {
  if (isArrayBuffer(value)) return fromArrayBuffer(value, encodingOrOffset, length);
  const inner = value.valueOf?.();
  if (inner !== value && inner !== null && (typeof inner === "string" || typeof inner === "object")) {
    return from(inner, encodingOrOffset, length);
  }
  if (value.length !== undefined || isArrayBuffer(value.buffer)) return fromArrayLike(value);
  if (value.type === "Buffer" && Array.isArray(value.data)) return fromArrayLike(value.data);
  const primitive = value[Symbol.toPrimitive]?.("string");
  return typeof primitive === "string" ? fromString(primitive, encodingOrOffset) : undefined;
}

function from(value, encodingOrOffset, length) {
  if (typeof value === "string") return fromString(value, encodingOrOffset);
  const buffer = typeof value === "object" && value !== null && fromObject(value, encodingOrOffset, length);
  if (buffer) return buffer;
  const expected = "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object";
  throw invalidType("first argument", expected, value);
}

function copyBytesFrom(view, offset = 0, length = Number.MAX_SAFE_INTEGER) {
  if (!ArrayBuffer.isView(view) || view.BYTES_PER_ELEMENT === undefined) {
    throw invalidType("view", "an instance of TypedArray", view);
  }
  const end = checkInteger(offset, "offset") + checkInteger(length, "length");
  return new Storage(toBytes(view.subarray(offset, end)));
}

function concat(list, length) {
  if (checkArray(list, "list").length === 0) return new Storage(0);
  let total = 0;
  for (let index = 0; index < list.length; index++) {
    const part = list[index];
    if (!binding.isUint8Array(part)) checkUint8Array(part, `list[${index}]`);
    total += part.length;
  }
  const joined = allocUnsafe(length === undefined ? total : checkInteger(length, "length", 0, MAX_LENGTH));
  for (let index = 0, offset = 0; index < list.length; index++) {
    offset += binding.copyBytes(list[index], 0, MAX_LENGTH, joined, offset);
  }
  return joined;
}

function byteLength(value, encoding) {
  if (typeof value === "string") return binding.encodedSize(value, encoding ? (findNumber(encoding) ?? UTF8) : UTF8);
  if (holdsBytes(value)) return value.byteLength;
  throw invalidType("string", "of type string or an instance of Buffer or ArrayBuffer", value);
}

Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: Storage, configurable: true });
Object.assign(Buffer, {
  prototype,
  poolSize: 8192,
  from,
  copyBytesFrom,
  of: (...bytes) => new Storage(bytes),
  alloc,
  allocUnsafe,
  allocUnsafeSlow: allocUnsafe,
  isBuffer: value => value instanceof Buffer,
  compare: (left, right) => binding.compareBytes(checkUint8Array(left, "buf1"), checkUint8Array(right, "buf2")),
  isEncoding: name => typeof name === "string" && findNumber(name) !== undefined,
  concat,
  byteLength,
});

// Where a bound of `slice` lies.
function placeOf(bound, length) {
  const place = Math.trunc(bound) || 0;
  return place < 0 ? Math.max(place + length, 0) : Math.min(place, length);
}

defineMembers(prototype, require("internal/buffer/numbers"), methods, {
  constructor: Buffer,
  subarray(start, end) {
    const { length } = this;
    start = placeOf(start, length);
    end = end === undefined ? length : placeOf(end, length);
    return new Storage(this.buffer, this.byteOffset + start, Math.max(end - start, 0));
  },
  slice(start, end) {
    return this.subarray(start, end);
  },
});

for (const [alias, name] of Object.entries({ parent: "buffer", offset: "byteOffset" })) {
  Object.defineProperty(prototype, alias, {
    enumerable: true,
    get() {
      return this instanceof Buffer ? this[name] : undefined;
    },
  });
}

// A Buffer that shares the memory of a typed array or a DataView.
const toBuffer = view => new Storage(view.buffer, view.byteOffset, view.byteLength);

module.exports = { allocate: allocUnsafe, Buffer, concat, fromString, MAX_LENGTH, toBuffer };
