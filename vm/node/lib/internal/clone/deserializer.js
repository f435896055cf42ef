// `v8.Deserializer` and `v8.DefaultDeserializer`, which read the format of format.js.
const { Buffer, toBuffer } = require("internal/buffer/class");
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
const { createError, defineData, defineHidden, VIEWS } = require("internal/clone/kinds");
const { decode, isArrayBuffer } = require("internal/encodings");
const { coded } = require("internal/errors");

const OLDEST_VERSION = 13;
const FIRST_WITH_VIEW_FLAGS = 14;
const MAX_VARINT_BITS = 70;

const nameOf = (table, code) => Object.keys(table).find(name => table[name] === code);

function check(isSound) {
  if (!isSound) throw new Error("Unable to deserialize cloned data.");
}

class Deserializer {
  #bytes;
  #position = 0;
  #version = 0;
  #objects = [];
  #transferred = new Map();

  constructor(buffer) {
    if (!ArrayBuffer.isView(buffer)) {
      throw coded(TypeError, "ERR_INVALID_ARG_TYPE", "buffer must be a TypedArray or a DataView");
    }
    this.buffer = buffer;
    this.#bytes = toBuffer(buffer);
  }

  readHeader() {
    if (this.#bytes[this.#position] === TAGS.header) {
      this.#position++;
      this.#version = this.#readVarint();
    }
    if (this.#version >= OLDEST_VERSION && this.#version <= VERSION) return true;
    throw new Error("Unable to deserialize cloned data due to invalid or unsupported version.");
  }

  getWireFormatVersion() {
    return this.#version;
  }

  readValue() {
    return this.#read();
  }

  transferArrayBuffer(id, buffer) {
    if (!isArrayBuffer(buffer)) {
      throw coded(TypeError, "ERR_INVALID_ARG_TYPE", "arrayBuffer must be an ArrayBuffer or SharedArrayBuffer");
    }
    this.#transferred.set(id >>> 0, buffer);
  }

  readUint32() {
    this.#require(1, "ReadUint32");
    return this.#readVarint() >>> 0;
  }

  readUint64() {
    this.#require(1, "ReadUint64");
    let value = 0n;
    for (let shift = 0n, byte = 0x80; byte >= 0x80; shift += 7n) {
      check(shift < MAX_VARINT_BITS);
      byte = this.#readByte();
      value |= BigInt(byte & 0x7f) << shift;
    }
    return [Number(BigInt.asUintN(32, value >> 32n)), Number(BigInt.asUintN(32, value))];
  }

  readDouble() {
    this.#require(8, "ReadDouble");
    return this.#readDouble();
  }

  readRawBytes(length) {
    length = Math.trunc(length) || 0;
    this.#require(length, "ReadRawBytes");
    return this.#readBytes(length);
  }

  #require(count, operation) {
    if (count < 0 || this.#position + count > this.#bytes.length) throw new Error(`${operation}() failed`);
  }

  // Gives the place of that many bytes, and moves past them.
  #take(count) {
    check(this.#position + count <= this.#bytes.length);
    this.#position += count;
    return this.#position - count;
  }

  #readByte() {
    return this.#bytes[this.#take(1)];
  }
  #readBytes(count) {
    return this.#bytes.subarray(this.#take(count), this.#position);
  }
  #readDouble() {
    return this.#bytes.readDoubleLE(this.#take(8));
  }
  #readText(encoding) {
    return decode(this.#bytes, encoding, this.#take(this.#readVarint()), this.#position);
  }

  #readVarint() {
    let value = 0;
    for (let weight = 1; ; weight *= 0x80) {
      const byte = this.#readByte();
      value += (byte & 0x7f) * weight;
      check(value <= Number.MAX_SAFE_INTEGER);
      if (byte < 0x80) return value;
    }
  }

  #peekTag() {
    while (this.#bytes[this.#position] === TAGS.padding) this.#position++;
    return this.#bytes[this.#position];
  }

  // Moves past the tag, if it is the next.
  #accept(tag) {
    const isNext = this.#peekTag() === tag;
    if (isNext) this.#position++;
    return isNext;
  }

  #readBigInt() {
    const sizeAndSign = this.#readVarint();
    const digits = decode(new Uint8Array(this.#readBytes(Math.floor(sizeAndSign / 2))).reverse(), "hex");
    return sizeAndSign % 2 === 1 ? -BigInt(`0x0${digits}`) : BigInt(`0x0${digits}`);
  }

  #readString() {
    const text = this.#read();
    check(typeof text === "string");
    return text;
  }

  #read() {
    this.#peekTag();
    const tag = this.#readByte();
    switch (tag) {
      case TAGS.latin1:
        return this.#readText("latin1");
      case TAGS.utf16:
        return this.#readText("utf16le");
      case TAGS.utf8:
        return this.#readText("utf8");
      case TAGS.int32: {
        const zigzag = this.#readVarint();
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
      case TAGS.uint32:
        return this.#readVarint() >>> 0;
      case TAGS.double:
        return this.#readDouble();
      case TAGS.bigint:
        return this.#readBigInt();
      case TAGS.undefined:
        return undefined;
      case TAGS.null:
        return null;
      case TAGS.true:
      case TAGS.false:
        return tag === TAGS.true;
      default: {
        const object = this.#readObject(tag);
        check(object !== undefined);
        return this.#peekTag() === TAGS.view && isArrayBuffer(object) ? this.#readView(object) : object;
      }
    }
  }

  // Gives an object its number. That comes before its contents, which may lead back to it.
  #note(object) {
    this.#objects.push(object);
    return object;
  }

  // Undefined if the data names none.
  #readObject(tag) {
    switch (tag) {
      case TAGS.reference:
        return this.#objects[this.#readVarint()];
      case TAGS.object:
        return this.#readProperties(this.#note({}), TAGS.objectEnd);
      case TAGS.denseArray:
      case TAGS.sparseArray:
        return this.#readArray(tag === TAGS.denseArray);
      case TAGS.map:
      case TAGS.set:
        return this.#readCollection(tag === TAGS.map);
      case TAGS.date:
        return this.#note(new Date(this.#readDouble()));
      case TAGS.regExp:
        return this.#note(this.#readRegExp());
      case TAGS.boxedTrue:
      case TAGS.boxedFalse:
        return this.#note(Object(tag === TAGS.boxedTrue));
      case TAGS.boxedNumber:
        return this.#note(Object(this.#readDouble()));
      case TAGS.boxedBigint:
        return this.#note(Object(this.#readBigInt()));
      case TAGS.boxedString:
        return this.#note(Object(this.#readString()));
      case TAGS.error:
        return this.#readError();
      case TAGS.buffer:
      case TAGS.resizableBuffer:
        return this.#note(this.#readBuffer(tag === TAGS.resizableBuffer));
      case TAGS.transferredBuffer:
      case TAGS.sharedBuffer:
        return this.#note(this.#transferred.get(this.#readVarint()));
      case TAGS.hostObject: {
        const id = this.#objects.push(undefined) - 1;
        return (this.#objects[id] = this._readHostObject?.());
      }
      default:
        return undefined;
    }
  }

  #readProperties(object, endTag) {
    let count = 0;
    for (; !this.#accept(endTag); count++) {
      const key = this.#read();
      check(typeof key === "number" || (typeof key === "string" && !(key === "length" && Array.isArray(object))));
      defineData(object, key, this.#read());
    }
    check(this.#readVarint() === count);
    return object;
  }

  #readArray(isDense) {
    const length = this.#readVarint();
    check(length < 2 ** 32);
    const array = this.#note([]);
    for (let index = 0; isDense && index < length; index++) {
      if (!this.#accept(TAGS.hole)) array[index] = this.#read();
    }
    this.#readProperties(array, isDense ? TAGS.denseArrayEnd : TAGS.sparseArrayEnd);
    check(this.#readVarint() === length);
    array.length = length;
    return array;
  }

  #readCollection(isMap) {
    const collection = this.#note(isMap ? new Map() : new Set());
    let count = 0;
    for (; !this.#accept(isMap ? TAGS.mapEnd : TAGS.setEnd); count += isMap ? 2 : 1) {
      if (isMap) collection.set(this.#read(), this.#read());
      else collection.add(this.#read());
    }
    check(this.#readVarint() === count);
    return collection;
  }

  #readRegExp() {
    const source = this.#readString();
    const bits = this.#readVarint();
    return new RegExp(source, [...REGEXP_FLAGS].filter((flag, index) => bits & (1 << index)).join(""));
  }

  #readError() {
    const type = nameOf(ERROR_TYPES, this.#bytes[this.#position]);
    if (type) this.#position++;
    const error = this.#note(createError(type));
    for (let part; (part = nameOf(ERROR_PARTS, this.#readByte())) !== "end";) {
      check(part !== undefined);
      defineHidden(error, part, part === "cause" ? this.#read() : this.#readString());
    }
    return error;
  }

  #readBuffer(isResizable) {
    const length = this.#readVarint();
    const maxByteLength = isResizable ? this.#readVarint() : undefined;
    check(!(length > maxByteLength));
    const start = this.#take(length);
    const buffer = new ArrayBuffer(length, { maxByteLength });
    binding.copyBytes(this.#bytes, start, start + length, buffer, 0);
    return buffer;
  }

  #readView(buffer) {
    this.#accept(TAGS.view);
    const View = VIEWS[nameOf(VIEW_TYPES, this.#readByte())];
    const offset = this.#readVarint();
    const size = this.#readVarint();
    const flags = this.#version >= FIRST_WITH_VIEW_FLAGS ? this.#readVarint() : 0;
    const width = View?.BYTES_PER_ELEMENT ?? 1;
    check(View && offset + size <= buffer.byteLength && offset % width === 0 && size % width === 0);
    return this.#note(new View(buffer, offset, flags & VIEW_FLAGS.followsBuffer ? undefined : size / width));
  }
}

class DefaultDeserializer extends Deserializer {
  _readHostObject() {
    const type = HOST_VIEW_TYPES[this.readUint32()];
    check(type !== undefined);
    const copy = Buffer.from(this.readRawBytes(this.readUint32()));
    return type === "Buffer" ? copy : new VIEWS[type](copy.buffer);
  }
}

module.exports = { DefaultDeserializer, Deserializer };
