const { Buffer } = require("buffer");
const { toBytes } = require("internal/encodings");
const { checkInteger, checkType, coded, withMissing } = require("internal/errors");
const { Transform } = require("stream");

const constants = {
  Z_NO_FLUSH: 0,
  Z_PARTIAL_FLUSH: 1,
  Z_SYNC_FLUSH: 2,
  Z_FULL_FLUSH: 3,
  Z_FINISH: 4,
  Z_OK: 0,
  Z_STREAM_END: 1,
  Z_NEED_DICT: 2,
  Z_STREAM_ERROR: -2,
  Z_DATA_ERROR: -3,
  Z_MEM_ERROR: -4,
  Z_BUF_ERROR: -5,
  Z_NO_COMPRESSION: 0,
  Z_BEST_SPEED: 1,
  Z_BEST_COMPRESSION: 9,
  Z_DEFAULT_COMPRESSION: -1,
  Z_DEFAULT_STRATEGY: 0,
  Z_FILTERED: 1,
  Z_HUFFMAN_ONLY: 2,
  Z_RLE: 3,
  Z_FIXED: 4,
};
const ERROR_CODES = ["Z_NEED_DICT", "Z_STREAM_ERROR", "Z_DATA_ERROR", "Z_MEM_ERROR", "Z_BUF_ERROR"];
const CHUNK_SIZE = 65536,
  GZIP_MAGIC = 0x1f;

// Whether each inflates, and how zlib is told its framing through the size of the window.
const FORMATS = {
  Deflate: [false, bits => bits],
  DeflateRaw: [false, bits => -bits],
  Gzip: [false, bits => bits + 16],
  Inflate: [true, bits => bits],
  InflateRaw: [true, bits => -bits],
  Gunzip: [true, bits => bits + 16],
  Unzip: [true, bits => bits + 32],
};

function failure(status, message) {
  return coded(
    Error,
    ERROR_CODES.find(name => constants[name] === status),
    message,
    { errno: status },
  );
}

// Returns a function from some input and a kind of flush to the chunks of output.
function createCoder(format, options) {
  const { level = -1, windowBits = 15, memLevel = 8, strategy = 0 } = options ?? {};
  const [inflates, frame] = FORMATS[format];
  const open = () =>
    binding.openZlib(
      inflates,
      checkInteger(level, "options.level", -1, 9),
      frame(checkInteger(windowBits, "options.windowBits", 9, 15)),
      checkInteger(memLevel, "options.memLevel", 1, 9),
      checkInteger(strategy, "options.strategy", 0, 4),
    );
  let handle = open(),
    hasEnded = false;
  return function* (input, flush) {
    for (;;) {
      // A gzip file may be several, one after another.
      if (hasEnded && frame(15) > 15 && input[0] === GZIP_MAGIC) [handle, hasEnded] = [open(), false];
      if (hasEnded) return;
      const output = Buffer.allocUnsafe(CHUNK_SIZE);
      const [status, taken, given, message] = binding.runZlib(handle, input, output, flush);
      hasEnded = status === constants.Z_STREAM_END;
      if (!hasEnded && status !== constants.Z_OK && status !== constants.Z_BUF_ERROR) throw failure(status, message);
      input = input.subarray(taken);
      if (given > 0) yield output.subarray(0, given);
      if (hasEnded || given === CHUNK_SIZE || input.length > 0) continue;
      if (flush === constants.Z_FINISH) throw failure(constants.Z_BUF_ERROR, "unexpected end of file");
      return;
    }
  };
}

class Zlib extends Transform {
  bytesWritten = 0;
  _handle = { close() {} }; // With `_processChunk`, for the package minizlib, which `tar` uses.
  #open;
  #code;

  constructor(format, options) {
    super();
    this.#open = () => createCoder(format, options);
    this.reset();
  }

  reset() {
    this.#code = this.#open();
  }

  close(callback) {
    this.destroy(null, callback);
  }

  flush(...values) {
    const flush = values.find(value => typeof value === "number") ?? constants.Z_FULL_FLUSH;
    this.write(
      Object.assign(Buffer.alloc(0), { flush }),
      values.find(value => typeof value === "function"),
    );
  }

  _processChunk(chunk, flush) {
    return Buffer.concat([...this.#code(chunk, flush)]);
  }
  _transform(chunk, encoding, callback) {
    this.#run(chunk, chunk.flush ?? constants.Z_NO_FLUSH, callback);
  }
  _flush(callback) {
    this.#run(Buffer.alloc(0), constants.Z_FINISH, callback);
  }

  #run(input, flush, callback) {
    this.bytesWritten += input.length;
    try {
      for (const chunk of this.#code(input, flush)) this.push(chunk);
    } catch (error) {
      return callback(error);
    }
    return callback();
  }
}

for (const format of Object.keys(FORMATS)) {
  const name = format[0].toLowerCase() + format.slice(1);
  const convert = (data, options) =>
    Buffer.concat([
      ...createCoder(format, options)(toBytes(data, undefined, "buffer"), options?.finishFlush ?? constants.Z_FINISH),
    ]);
  const Coder = (exports[format] = class extends Zlib {
    constructor(options) {
      super(format, options);
    }
  });
  exports[`create${format}`] = options => new Coder(options);
  exports[`${name}Sync`] = convert;
  exports[name] = (data, ...rest) => {
    const callback = checkType(rest.pop(), "callback", "function");
    Promise.try(convert, data, rest[0]).then(
      result => setImmediate(callback, null, result),
      error => setImmediate(callback, error),
    );
  };
}

Object.assign(exports, constants, { constants });
withMissing(
  "zlib",
  `brotliCompress brotliCompressSync brotliDecompress brotliDecompressSync createBrotliCompress
  createBrotliDecompress crc32`,
  exports,
);
