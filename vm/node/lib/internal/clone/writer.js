// Writes values in the format of format.js, for a `v8.Serializer`.
const { allocate, Buffer } = require("internal/buffer/class");
const { ERROR_PARTS, ERROR_TYPES, REGEXP_FLAGS, TAGS, VIEW_FLAGS, VIEW_TYPES } = require("internal/clone/format");
const kinds = require("internal/clone/kinds");
const { Walker } = require("internal/clone/walker");
const { toBytes } = require("internal/encodings");

const isIndex = key => key.charCodeAt(0) <= 0x39 && String(key >>> 0) === key;

function sizeOfVarint(number) {
  let size = 1;
  for (; number >= 0x80; number >>>= 7) size++;
  return size;
}

// An object's note is its number, by which the format refers to it again.
class Writer extends Walker {
  transferIds = new Map();
  viewsAreHostObjects = false;
  #serializer;
  #bytes = allocate(64);
  #length = 0;
  #count = 0;

  constructor(serializer) {
    super();
    this.#serializer = serializer;
  }

  written() {
    return this.#bytes.subarray(0, this.#length);
  }

  releaseBuffer() {
    const written = Buffer.from(this.written());
    this.#bytes = allocate(0);
    this.#length = 0;
    return written;
  }

  // Gives the place of that many more bytes. It may replace `#bytes`.
  #reserve(count) {
    const start = this.#length;
    if (start + count > this.#bytes.length) {
      const larger = allocate(Math.max(start + count, Math.min(2 * start, 2 ** 32)));
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    this.#length += count;
    return start;
  }

  writeByte(byte) {
    const place = this.#reserve(1);
    this.#bytes[place] = byte;
  }

  writeBytes(source) {
    const place = this.#reserve(source.byteLength);
    binding.copyBytes(source, 0, source.byteLength, this.#bytes, place);
  }

  // Seven bits a byte, from the lowest.
  writeVarint(number) {
    for (; number >= 0x80; number = Math.floor(number / 0x80)) this.writeByte((number & 0x7f) | 0x80);
    this.writeByte(number);
  }

  #writeTagged(tag, ...numbers) {
    this.writeByte(tag);
    for (const number of numbers) this.writeVarint(number);
  }

  writeDouble(number) {
    const place = this.#reserve(8);
    this.#bytes.writeDoubleLE(number, place);
  }

  #writeNumber(number) {
    const isSmall = Object.is(number | 0, number);
    this.writeByte(isSmall ? TAGS.int32 : TAGS.double);
    if (isSmall) this.writeVarint(((number << 1) ^ (number >> 31)) >>> 0);
    else this.writeDouble(number);
  }

  // Its size and sign, and then its magnitude in words of eight bytes, from the lowest byte.
  #writeBigInt(value) {
    const digits = value === 0n ? "" : (value < 0n ? -value : value).toString(16);
    const bytes = toBytes(digits.padStart(Math.ceil(digits.length / 16) * 16, "0"), "hex").reverse();
    this.writeVarint(2 * bytes.length + (value < 0n ? 1 : 0));
    this.writeBytes(bytes);
  }

  #writeString(text) {
    const isNarrow = binding.isLatin1(text);
    const size = isNarrow ? text.length : 2 * text.length;
    if (!isNarrow && (this.#length + 1 + sizeOfVarint(size)) % 2 === 1) this.writeByte(TAGS.padding);
    this.writeByte(isNarrow ? TAGS.latin1 : TAGS.utf16);
    this.writeVarint(size);
    const place = this.#reserve(size);
    this.#bytes.write(text, place, size, isNarrow ? "latin1" : "utf16le");
  }

  refusal(message) {
    return this.#serializer._getDataCloneError(message);
  }

  number(object) {
    this.note(object, this.#count++);
  }

  primitive(value) {
    switch (typeof value) {
      case "undefined":
        return this.writeByte(TAGS.undefined);
      case "boolean":
        return this.writeByte(value ? TAGS.true : TAGS.false);
      case "number":
        return this.#writeNumber(value);
      case "string":
        return this.#writeString(value);
      case "bigint":
        this.writeByte(TAGS.bigint);
        return this.#writeBigInt(value);
      default:
        return this.writeByte(TAGS.null);
    }
  }

  repeated(number) {
    this.#writeTagged(TAGS.reference, number);
  }

  object(object) {
    if (kinds.isBlob(object)) return this.foreign(object);
    this.number(object);
    this.writeByte(TAGS.object);
    return this.#writeTagged(TAGS.objectEnd, this.walkProperties(object, Object.keys(object)));
  }

  beginProperty(key) {
    this.primitive(isIndex(key) ? Number(key) : key);
  }

  array(array) {
    this.number(array);
    const { length } = array;
    const keys = Object.keys(array);
    const isDense = length === 0 || keys[length - 1] === String(length - 1);
    this.#writeTagged(isDense ? TAGS.denseArray : TAGS.sparseArray, length);
    for (let index = 0; isDense && index < length; index++) {
      if (index in array) this.walk(array[index]);
      else this.writeByte(TAGS.hole);
    }
    const count = this.walkProperties(array, isDense ? keys.slice(length) : keys);
    this.#writeTagged(isDense ? TAGS.denseArrayEnd : TAGS.sparseArrayEnd, count, length);
  }

  map(map, entries) {
    this.number(map);
    this.#writeCollection(TAGS.map, entries.flat(), TAGS.mapEnd);
  }

  set(set, members) {
    this.number(set);
    this.#writeCollection(TAGS.set, members, TAGS.setEnd);
  }

  #writeCollection(tag, values, endTag) {
    this.writeByte(tag);
    for (const value of values) this.walk(value);
    this.#writeTagged(endTag, values.length);
  }

  date(date, time) {
    this.number(date);
    this.writeByte(TAGS.date);
    this.writeDouble(time);
  }

  regExp(regExp, { source, flags }) {
    this.number(regExp);
    this.writeByte(TAGS.regExp);
    this.#writeString(source);
    this.writeVarint([...flags].reduce((bits, flag) => bits | (1 << REGEXP_FLAGS.indexOf(flag)), 0));
  }

  boxed(box, primitive) {
    this.number(box);
    switch (typeof primitive) {
      case "boolean":
        return this.writeByte(primitive ? TAGS.boxedTrue : TAGS.boxedFalse);
      case "number":
        this.writeByte(TAGS.boxedNumber);
        return this.writeDouble(primitive);
      case "bigint":
        this.writeByte(TAGS.boxedBigint);
        return this.#writeBigInt(primitive);
      default:
        this.writeByte(TAGS.boxedString);
        return this.#writeString(primitive);
    }
  }

  error(error) {
    this.number(error);
    const { name, message, stack, hasCause, cause } = kinds.describeError(error);
    const writePart = (tag, value) => {
      this.writeByte(tag);
      this.walk(value);
    };
    this.writeByte(TAGS.error);
    if (name !== "Error") this.writeByte(ERROR_TYPES[name]);
    if (message !== undefined) writePart(ERROR_PARTS.message, message);
    if (stack !== undefined) writePart(ERROR_PARTS.stack, stack);
    if (hasCause) writePart(ERROR_PARTS.cause, cause);
    this.writeByte(ERROR_PARTS.end);
  }

  buffer(buffer) {
    this.number(buffer);
    if (this.transferIds.has(buffer)) return this.#writeTagged(TAGS.transferredBuffer, this.transferIds.get(buffer));
    if (binding.isDetached(buffer)) throw this.refusal(kinds.DETACHED);
    if (buffer.resizable) this.#writeTagged(TAGS.resizableBuffer, buffer.byteLength, buffer.maxByteLength);
    else this.#writeTagged(TAGS.buffer, buffer.byteLength);
    return this.writeBytes(buffer);
  }

  sharedBuffer(buffer) {
    this.number(buffer);
    if (!this.#serializer._getSharedArrayBufferId) this.refuse(buffer);
    this.#writeTagged(TAGS.sharedBuffer, this.#serializer._getSharedArrayBufferId(buffer) >>> 0);
  }

  view(view) {
    if (this.viewsAreHostObjects) return this.foreign(view);
    this.walk(view.buffer);
    this.number(view);
    const follows = binding.followsBuffer(view);
    const flags = (follows ? VIEW_FLAGS.followsBuffer : 0) | (view.buffer.resizable ? VIEW_FLAGS.isOfResizable : 0);
    this.writeByte(TAGS.view);
    return this.#writeTagged(VIEW_TYPES[binding.classOf(view)], view.byteOffset, follows ? 0 : view.byteLength, flags);
  }

  // The format calls this a host object, and leaves its bytes to the serializer's subclass.
  foreign(object) {
    this.number(object);
    if (!this.#serializer._writeHostObject) this.refuse(object);
    this.writeByte(TAGS.hostObject);
    this.#serializer._writeHostObject(object);
  }
}

module.exports = { Writer };
