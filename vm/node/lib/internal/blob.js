// Blob and File: https://w3c.github.io/FileAPI/.
//
// A blob is a list of parts that never change, and that other blobs may share. A part is a Uint8Array, or a range of a
// file, which has the same `length` and `subarray`, and an asynchronous `read`.
const { MAX_LENGTH } = require("internal/buffer/class");
const { decode, holdsBytes, isUint8Array, toBytes } = require("internal/encodings");
const { coded, invalidType, invalidValue, missingArguments } = require("internal/errors");
const { checkThis, defineInterface, findInstance, toDictionary } = require("internal/web_interface");

const toType = type => (/^[ -~]*$/.test(type) ? type.toLowerCase() : "");

// Where a bound of `slice` lies.
function placeOf(bound, size) {
  const place = Math.round(+bound) || 0;
  return place < 0 ? Math.max(place + size, 0) : Math.min(place, size);
}

function checkSize(size) {
  if (size <= MAX_LENGTH) return;
  throw coded(RangeError, "ERR_BUFFER_TOO_LARGE", `Cannot create a Buffer larger than ${MAX_LENGTH} bytes`);
}

let hasParts, partsOf, setParts;

function toParts(source, endings) {
  if (isBlob(source)) return partsOf(source);
  if (holdsBytes(source)) return new Uint8Array(toBytes(source));
  return toBytes(endings === "native" ? `${source}`.replace(/\r\n?/g, "\n") : `${source}`);
}

// Each is a copy, and none is large.
async function* chunksOf(parts) {
  const CHUNK_SIZE = 65536;
  for (const part of parts) {
    for (let start = 0; start < part.length; start += CHUNK_SIZE) {
      const piece = part.subarray(start, Math.min(start + CHUNK_SIZE, part.length));
      yield isUint8Array(piece) ? new Uint8Array(piece) : await piece.read();
    }
  }
}

class Blob {
  #parts;
  #size;
  #type;

  static {
    hasParts = value => #parts in Object(value);
    partsOf = blob => checkBlob(blob).#parts;
    setParts = (blob, parts) => {
      blob.#parts = parts;
      blob.#size = parts.reduce((sum, part) => sum + part.length, 0);
      return blob;
    };
  }

  constructor(sources = [], options = undefined) {
    if (typeof sources !== "object" || typeof sources?.[Symbol.iterator] !== "function") {
      throw invalidType("sources", "a sequence", sources);
    }
    const { endings = "transparent", type = "" } = toDictionary(options, "options");
    if (`${endings}` !== "transparent" && `${endings}` !== "native") throw invalidValue("options.endings", endings);
    const list = Array.from(sources);
    checkSize(list.reduce((sum, source) => sum + (holdsBytes(source) ? source.byteLength : 0), 0)); // Before copying.
    setParts(
      this,
      list.flatMap(source => toParts(source, `${endings}`)),
    );
    checkSize(this.#size);
    this.#type = toType(`${type}`);
  }

  get size() {
    return checkBlob(this).#size;
  }
  get type() {
    return checkBlob(this).#type;
  }

  slice(start = 0, end = Infinity, type = "") {
    const size = checkBlob(this).#size;
    start = placeOf(start, size);
    end = Math.max(placeOf(end, size), start);
    const parts = [];
    for (const part of partsOf(this)) {
      if (end > 0 && start < part.length) parts.push(part.subarray(Math.max(start, 0), Math.min(end, part.length)));
      start -= part.length;
      end -= part.length;
    }
    return createBlob(parts, type);
  }

  async bytes() {
    return checkBlob(this).#read();
  }
  async arrayBuffer() {
    return (await checkBlob(this).#read()).buffer;
  }
  async text() {
    const text = decode(await checkBlob(this).#read());
    return text.startsWith("\ufeff") ? text.slice(1) : text;
  }
  stream() {
    return require("internal/webstreams/readable").streamOfBytes(chunksOf(partsOf(this)));
  }

  async #read() {
    const bytes = new Uint8Array(this.#size);
    let offset = 0;
    for (const part of this.#parts) {
      bytes.set(isUint8Array(part) ? part : await part.read(), offset);
      offset += part.length;
    }
    return bytes;
  }
}

const checkBlob = value => checkThis(value, hasParts, "Blob");
const isBlob = value => findInstance(value, hasParts) !== undefined;

const createBlob = (parts, type) => setParts(new Blob([], { type }), parts);

let isFile;

class File extends Blob {
  #name;
  #lastModified;

  static {
    isFile = value => #name in Object(value);
  }

  constructor(sources, name, options = undefined) {
    if (arguments.length < 2) throw missingArguments("fileBits", "fileName");
    super(sources, options);
    const { lastModified = Date.now() } = toDictionary(options, "options");
    this.#name = `${name}`.toWellFormed();
    this.#lastModified = +lastModified || 0;
  }

  get name() {
    return checkThis(this, isFile, "File").#name;
  }
  get lastModified() {
    return checkThis(this, isFile, "File").#lastModified;
  }
}

defineInterface(Blob, ["size", "type"]);
defineInterface(File, ["size", "type", "name", "lastModified"]);

// For a clone.
function describeBlob(blob) {
  if (!partsOf(blob).every(isUint8Array)) {
    throw coded(TypeError, "ERR_INVALID_STATE", "Invalid state: File-backed Blobs are not cloneable");
  }
  const { name, lastModified } = isFile(blob) ? blob : {};
  return { parts: partsOf(blob), type: blob.type, name, lastModified };
}

const blobsByUrl = new Map();

function createObjectURL(blob) {
  if (!isBlob(blob)) throw invalidType("obj", "an instance of Blob", blob);
  const url = `blob:nodedata:${require("internal/crypto/random").randomUUID()}`;
  blobsByUrl.set(url, blob);
  return url;
}

function resolveObjectURL(url) {
  const blob = blobsByUrl.get(`${url}`.replace(/[?#].*/s, ""));
  return blob && new Blob([blob], blob);
}

function revokeObjectURL(url) {
  if (arguments.length === 0) throw missingArguments("url");
  blobsByUrl.delete(`${url}`);
}

module.exports = {
  Blob,
  chunksOf,
  createBlob,
  createObjectURL,
  describeBlob,
  File,
  isBlob,
  partsOf,
  resolveObjectURL,
  revokeObjectURL,
};
