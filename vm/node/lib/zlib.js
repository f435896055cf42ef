// For each format: a stream class, a function that makes one, and two that convert a whole buffer.
const { concat, toBuffer } = require("internal/buffer/class");
const { holdsBytes, toBytes } = require("internal/encodings");
const { checkType, checkUint32, invalidType } = require("internal/errors");
const { extend, named } = require("internal/objects");
const { codes, constants } = require("internal/zlib/constants");
const { Zlib } = require("internal/zlib/stream");

function toInput(data) {
  if (typeof data === "string" || holdsBytes(data)) return toBuffer(toBytes(data));
  throw invalidType("buffer", "of type string or an instance of Buffer, TypedArray, DataView, or ArrayBuffer", data);
}

const present = (buffer, engine, options) => (options?.info ? { buffer, engine } : buffer);

function convertNow(Engine, data, options) {
  const input = toInput(data);
  const engine = new Engine(options);
  try {
    return present(engine._processChunk(input, engine._handle.lastFlush), engine, options);
  } finally {
    engine._handle.close();
    engine._handle = null;
  }
}

function convertLater(Engine, data, options, callback) {
  if (typeof options === "function") [options, callback] = [undefined, options];
  checkType(callback, "callback", "function");
  const input = toInput(data);
  const engine = new Engine(options);
  const coder = engine._handle;
  const chunks = [];
  let length = 0;

  function afterStep(report) {
    let failure = null;
    let buffer;
    try {
      const output = coder.endStep(report);
      coder.checkOutputLength((length += output.length));
      chunks.push(output);
      if (coder.hasMore) return coder.step(afterStep);
      buffer = concat(chunks);
    } catch (error) {
      failure = error;
    }
    engine.bytesWritten = coder.totalTaken;
    engine.close();
    return failure ? callback(failure) : callback(null, present(buffer, engine, options));
  }

  coder.begin(input, coder.lastFlush);
  coder.step(afterStep);
}

const BROTLI_FORMATS = { BrotliCompress: constants.BROTLI_ENCODE, BrotliDecompress: constants.BROTLI_DECODE };
const ZLIB_FORMATS = ["Deflate", "Inflate", "Gzip", "Gunzip", "DeflateRaw", "InflateRaw", "Unzip"];

for (const name of [...ZLIB_FORMATS, ...Object.keys(BROTLI_FORMATS)]) {
  function Engine(options) {
    if (!(this instanceof Engine)) return new Engine(options);
    Zlib.call(this, BROTLI_FORMATS[name] ?? constants[name.toUpperCase()], options);
  }
  extend(named(name, Engine), Zlib);
  const verb = name[0].toLowerCase() + name.slice(1);
  exports[name] = Engine;
  exports[verb] = (data, options, callback) => convertLater(Engine, data, options, callback);
  exports[`${verb}Sync`] = (data, options) => convertNow(Engine, data, options);
  exports[`create${name}`] = function (options) {
    return new Engine(options);
  };
}

exports.crc32 = (data, value = 0) => {
  if (typeof data !== "string" && !ArrayBuffer.isView(data)) {
    throw invalidType("data", "of type string or an instance of Buffer, TypedArray, or DataView", data);
  }
  return binding.crc32(toBytes(data), checkUint32(value, "value"));
};

Object.defineProperties(exports, {
  codes: { value: codes, enumerable: true },
  constants: { value: constants, enumerable: true },
});
for (const [name, value] of Object.entries(constants)) {
  if (!name.startsWith("BROTLI")) Object.defineProperty(exports, name, { value });
}
