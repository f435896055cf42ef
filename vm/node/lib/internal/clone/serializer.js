// `v8.Serializer` and `v8.DefaultSerializer`, which write the format of format.js.
const { allocate, Buffer } = require("internal/buffer/class");
const {
  ERROR_PARTS,
  ERROR_TYPES,
  HOST_VIEW_TYPES,
  REGEXP_FLAGS,
  TAGS,
  VERSION,
  VIEW_FLAGS,
  VIEW_TYPES,
} = require("internal/clone/format");
const kinds = require("internal/clone/kinds");
const { toBytes } = require("internal/encodings");
const { coded } = require("internal/errors");

const isIndex = key => key.charCodeAt(0) <= 0x39 && String(key >>> 0) === key;

function sizeOfVarint(number) {
  let size = 1;
  for (; number >= 0x80; number >>>= 7) size++;
  return size;
}

class Serializer {
  #bytes = allocate(64);
  #length = 0;
  #ids = new Map();
  #transferIds = new Map();
  #viewsAreHostObjects = false;

  writeHeader() {
    this.#writeByte(TAGS.header);
    this.#writeVarint(VERSION);
  }

  writeValue(value) {
    this.#write(value);
    return true;
  }

  releaseBuffer() {
    const written = Buffer.from(this.#bytes.subarray(0, this.#length));
    this.#bytes = allocate(0);
    this.#length = 0;
    return written;
  }

  transferArrayBuffer(id, buffer) {
    if (binding.classOf(buffer) !== "ArrayBuffer") {
      throw coded(TypeError, "ERR_INVALID_ARG_TYPE", "arrayBuffer must be an ArrayBuffer");
    }
    this.#transferIds.set(buffer, id >>> 0);
  }

  writeUint32(value) {
    this.#writeVarint(value >>> 0);
  }

  writeUint64(high, low) {
    let rest = (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
    for (; rest >= 0x80n; rest >>= 7n) this.#writeByte(Number(rest & 0x7fn) | 0x80);
    this.#writeByte(Number(rest));
  }

  writeDouble(value) {
    this.#writeDouble(+value);
  }

  writeRawBytes(source) {
    if (!ArrayBuffer.isView(source)) {
      throw coded(TypeError, "ERR_INVALID_ARG_TYPE", "source must be a TypedArray or a DataView");
    }
    this.#writeBytes(source);
  }

  _getDataCloneError(message) {
    return new Error(message);
  }

  _setTreatArrayBufferViewsAsHostObjects(flag) {
    this.#viewsAreHostObjects = Boolean(flag);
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

  #writeByte(byte) {
    const place = this.#reserve(1);
    this.#bytes[place] = byte;
  }

  #writeBytes(source) {
    const place = this.#reserve(source.byteLength);
    binding.copyBytes(source, 0, source.byteLength, this.#bytes, place);
  }

  // Seven bits a byte, from the lowest.
  #writeVarint(number) {
    for (; number >= 0x80; number = Math.floor(number / 0x80)) this.#writeByte((number & 0x7f) | 0x80);
    this.#writeByte(number);
  }

  #writeTagged(tag, ...numbers) {
    this.#writeByte(tag);
    for (const number of numbers) this.#writeVarint(number);
  }

  #writeDouble(number) {
    const place = this.#reserve(8);
    this.#bytes.writeDoubleLE(number, place);
  }

  #writeNumber(number) {
    const isSmall = Object.is(number | 0, number);
    this.#writeByte(isSmall ? TAGS.int32 : TAGS.double);
    if (isSmall) this.#writeVarint(((number << 1) ^ (number >> 31)) >>> 0);
    else this.#writeDouble(number);
  }

  // Its size and sign, and then its magnitude in words of eight bytes, from the lowest byte.
  #writeBigInt(value) {
    const digits = value === 0n ? "" : (value < 0n ? -value : value).toString(16);
    const bytes = toBytes(digits.padStart(Math.ceil(digits.length / 16) * 16, "0"), "hex").reverse();
    this.#writeVarint(2 * bytes.length + (value < 0n ? 1 : 0));
    this.#writeBytes(bytes);
  }

  #writeString(text) {
    const isNarrow = binding.isLatin1(text);
    const size = isNarrow ? text.length : 2 * text.length;
    if (!isNarrow && (this.#length + 1 + sizeOfVarint(size)) % 2 === 1) this.#writeByte(TAGS.padding);
    this.#writeByte(isNarrow ? TAGS.latin1 : TAGS.utf16);
    this.#writeVarint(size);
    const place = this.#reserve(size);
    this.#bytes.write(text, place, size, isNarrow ? "latin1" : "utf16le");
  }

  #write(value) {
    switch (typeof value) {
      case "undefined":
        return this.#writeByte(TAGS.undefined);
      case "boolean":
        return this.#writeByte(value ? TAGS.true : TAGS.false);
      case "number":
        return this.#writeNumber(value);
      case "string":
        return this.#writeString(value);
      case "bigint":
        this.#writeByte(TAGS.bigint);
        return this.#writeBigInt(value);
      case "object":
        return value === null ? this.#writeByte(TAGS.null) : this.#writeObject(value);
      default:
        throw this._getDataCloneError(kinds.refusalFor(value));
    }
  }

  #writeObject(object) {
    if (this.#ids.has(object)) return this.#writeTagged(TAGS.reference, this.#ids.get(object));
    const kind = kinds.kindOf(object);
    if (kind === "View" && !this.#viewsAreHostObjects) this.#writeObject(object.buffer);
    this.#ids.set(object, this.#ids.size);
    switch (kind) {
      case "Object":
      case "Arguments":
        if (kinds.isBlob(object)) return this.#writeHostObject(object);
        this.#writeByte(TAGS.object);
        return this.#writeTagged(TAGS.objectEnd, this.#writeProperties(object, Object.keys(object)));
      case "Array":
        return this.#writeArray(object);
      case "Map":
        return this.#writeCollection(TAGS.map, kinds.entriesOf(object).flat(), TAGS.mapEnd);
      case "Set":
        return this.#writeCollection(TAGS.set, kinds.membersOf(object), TAGS.setEnd);
      case "Date":
        this.#writeByte(TAGS.date);
        return this.#writeDouble(kinds.timeOf(object));
      case "RegExp":
        return this.#writeRegExp(new RegExp(object));
      case "Boxed":
        return this.#writeBoxed(kinds.unbox(object));
      case "Error":
        return this.#writeError(kinds.describeError(object));
      case "ArrayBuffer":
        return this.#writeBuffer(object);
      case "View":
        return this.#viewsAreHostObjects ? this.#writeHostObject(object) : this.#writeView(object);
      case "SharedArrayBuffer":
        if (!this._getSharedArrayBufferId) break;
        return this.#writeTagged(TAGS.sharedBuffer, this._getSharedArrayBufferId(object) >>> 0);
      case "Lua":
        return this.#writeHostObject(object);
    }
    throw this._getDataCloneError(kinds.refusalFor(object));
  }

  // Says how many there were: a getter may delete one that is still to come.
  #writeProperties(object, keys) {
    let count = 0;
    for (const key of keys) {
      if (!Object.hasOwn(object, key)) continue;
      const value = object[key];
      this.#write(isIndex(key) ? Number(key) : key);
      this.#write(value);
      count++;
    }
    return count;
  }

  #writeArray(array) {
    const { length } = array;
    const keys = Object.keys(array);
    const isDense = length === 0 || keys[length - 1] === String(length - 1);
    this.#writeTagged(isDense ? TAGS.denseArray : TAGS.sparseArray, length);
    for (let index = 0; isDense && index < length; index++) {
      if (index in array) this.#write(array[index]);
      else this.#writeByte(TAGS.hole);
    }
    const count = this.#writeProperties(array, isDense ? keys.slice(length) : keys);
    this.#writeTagged(isDense ? TAGS.denseArrayEnd : TAGS.sparseArrayEnd, count, length);
  }

  #writeCollection(tag, values, endTag) {
    this.#writeByte(tag);
    for (const value of values) this.#write(value);
    this.#writeTagged(endTag, values.length);
  }

  #writeRegExp({ source, flags }) {
    this.#writeByte(TAGS.regExp);
    this.#writeString(source);
    this.#writeVarint([...flags].reduce((bits, flag) => bits | (1 << REGEXP_FLAGS.indexOf(flag)), 0));
  }

  #writeBoxed(primitive) {
    switch (typeof primitive) {
      case "boolean":
        return this.#writeByte(primitive ? TAGS.boxedTrue : TAGS.boxedFalse);
      case "number":
        this.#writeByte(TAGS.boxedNumber);
        return this.#writeDouble(primitive);
      case "bigint":
        this.#writeByte(TAGS.boxedBigint);
        return this.#writeBigInt(primitive);
      default:
        this.#writeByte(TAGS.boxedString);
        return this.#writeString(primitive);
    }
  }

  #writeError({ name, message, stack, hasCause, cause }) {
    const writePart = (tag, value) => {
      this.#writeByte(tag);
      this.#write(value);
    };
    this.#writeByte(TAGS.error);
    if (name !== "Error") this.#writeByte(ERROR_TYPES[name]);
    if (message !== undefined) writePart(ERROR_PARTS.message, message);
    if (stack !== undefined) writePart(ERROR_PARTS.stack, stack);
    if (hasCause) writePart(ERROR_PARTS.cause, cause);
    this.#writeByte(ERROR_PARTS.end);
  }

  #writeBuffer(buffer) {
    if (this.#transferIds.has(buffer)) return this.#writeTagged(TAGS.transferredBuffer, this.#transferIds.get(buffer));
    if (binding.isDetached(buffer)) throw this._getDataCloneError(kinds.DETACHED);
    if (buffer.resizable) this.#writeTagged(TAGS.resizableBuffer, buffer.byteLength, buffer.maxByteLength);
    else this.#writeTagged(TAGS.buffer, buffer.byteLength);
    return this.#writeBytes(buffer);
  }

  #writeView(view) {
    const follows = binding.followsBuffer(view);
    const flags = (follows ? VIEW_FLAGS.followsBuffer : 0) | (view.buffer.resizable ? VIEW_FLAGS.isOfResizable : 0);
    this.#writeByte(TAGS.view);
    this.#writeTagged(VIEW_TYPES[binding.classOf(view)], view.byteOffset, follows ? 0 : view.byteLength, flags);
  }

  #writeHostObject(object) {
    if (!this._writeHostObject) throw this._getDataCloneError(kinds.refusalFor(object));
    this.#writeByte(TAGS.hostObject);
    this._writeHostObject(object);
  }
}

class DefaultSerializer extends Serializer {
  constructor() {
    super();
    this._setTreatArrayBufferViewsAsHostObjects(true);
  }

  _writeHostObject(view) {
    const type = HOST_VIEW_TYPES.indexOf(view instanceof Buffer ? "Buffer" : binding.classOf(view));
    if (type < 0) throw this._getDataCloneError(`Unserializable host object: ${binding.inspect(view, {})}`);
    this.writeUint32(type);
    this.writeUint32(view.byteLength);
    this.writeRawBytes(view);
  }
}

module.exports = { DefaultSerializer, Serializer };
