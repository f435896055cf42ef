// `v8.Serializer` and `v8.DefaultSerializer`.
const { Buffer } = require("internal/buffer/class");
const { HOST_VIEW_TYPES, TAGS, VERSION } = require("internal/clone/format");
const { Writer } = require("internal/clone/writer");
const { coded } = require("internal/errors");

class Serializer {
  #writer = new Writer(this);

  writeHeader() {
    this.#writer.writeByte(TAGS.header);
    this.#writer.writeVarint(VERSION);
  }

  writeValue(value) {
    this.#writer.walk(value);
    return true;
  }

  releaseBuffer() {
    return this.#writer.releaseBuffer();
  }

  transferArrayBuffer(id, buffer) {
    if (binding.classOf(buffer) !== "ArrayBuffer") {
      throw coded(TypeError, "ERR_INVALID_ARG_TYPE", "arrayBuffer must be an ArrayBuffer");
    }
    this.#writer.transferIds.set(buffer, id >>> 0);
  }

  writeUint32(value) {
    this.#writer.writeVarint(value >>> 0);
  }

  writeUint64(high, low) {
    let rest = (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
    for (; rest >= 0x80n; rest >>= 7n) this.#writer.writeByte(Number(rest & 0x7fn) | 0x80);
    this.#writer.writeByte(Number(rest));
  }

  writeDouble(value) {
    this.#writer.writeDouble(+value);
  }

  writeRawBytes(source) {
    if (!ArrayBuffer.isView(source)) {
      throw coded(TypeError, "ERR_INVALID_ARG_TYPE", "source must be a TypedArray or a DataView");
    }
    this.#writer.writeBytes(source);
  }

  _getDataCloneError(message) {
    return new Error(message);
  }

  _setTreatArrayBufferViewsAsHostObjects(flag) {
    this.#writer.viewsAreHostObjects = Boolean(flag);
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
