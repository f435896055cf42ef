// https://w3c.github.io/FileAPI/, without streams.
const { Buffer } = require("buffer");
const { withMissing } = require("internal/errors");

class Blob {
  #bytes;
  #type;

  constructor(parts = [], { type = "" } = {}) {
    this.#bytes = Buffer.concat(Array.from(parts, Blob.#bytesOf));
    this.#type = /^[ -~]*$/.test(type) ? `${type}`.toLowerCase() : "";
  }

  get size() {
    return this.#bytes.length;
  }
  get type() {
    return this.#type;
  }
  get [Symbol.toStringTag]() {
    return "Blob";
  }

  slice(start, end, type) {
    return new Blob([this.#bytes.subarray(start, end)], { type });
  }
  async bytes() {
    return new Uint8Array(this.#bytes);
  }
  async arrayBuffer() {
    return new Uint8Array(this.#bytes).buffer;
  }
  async text() {
    return this.#bytes.toString();
  }

  static #bytesOf(part) {
    if (#bytes in Object(part)) return part.#bytes;
    if (ArrayBuffer.isView(part)) return Buffer.from(part.buffer, part.byteOffset, part.byteLength);
    return Buffer.from(part instanceof ArrayBuffer ? part : `${part}`);
  }
}
withMissing("Blob", "stream", Blob.prototype);

class File extends Blob {
  constructor(parts, name, options = {}) {
    super(parts, options);
    Object.defineProperties(this, {
      name: { value: `${name}` },
      lastModified: { value: Number(options.lastModified ?? Date.now()) },
    });
  }

  get [Symbol.toStringTag]() {
    return "File";
  }
}

module.exports = { Blob, File };
