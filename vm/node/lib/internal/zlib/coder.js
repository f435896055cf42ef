// A compressor or a decompressor, with its options. It works a step at a time: each step goes on until the
// input is used up or a chunk of output is full.
const { kMaxLength } = require("buffer");
const { allocate } = require("internal/buffer/class");
const { holdsBytes } = require("internal/encodings");
const { checkType, coded, invalidType, outOfRange } = require("internal/errors");
const { codes, constants } = require("internal/zlib/constants");

const { Z_BLOCK, Z_BUF_ERROR, Z_FINISH, Z_NO_FLUSH, Z_OK, Z_STREAM_END } = constants;

// Undefined and NaN give the default.
function readNumber(value, name, lowest, highest, fallback) {
  if (value === undefined || Number.isNaN(value)) return fallback;
  if (!Number.isFinite(checkType(value, name, "number"))) throw outOfRange(name, "a finite number", value);
  if (value >= lowest && value <= highest) return Math.trunc(value);
  throw outOfRange(name, highest === Infinity ? `>= ${lowest}` : `>= ${lowest} and <= ${highest}`, value);
}

const readLevel = (value, name, fallback) => readNumber(value, name, -1, constants.Z_MAX_LEVEL, fallback);
const readStrategy = (value, name, fallback) => readNumber(value, name, 0, constants.Z_FIXED, fallback);

function readWindowBits(value, format) {
  const { DEFLATERAW, GUNZIP, GZIP, INFLATE, UNZIP, Z_MAX_WINDOWBITS } = constants;
  const hasHeader = format === INFLATE || format === GUNZIP || format === UNZIP;
  if (hasHeader && (value ?? 0) === 0) return 0; // The header tells.
  const bits = readNumber(value, "options.windowBits", format === GZIP ? 9 : 8, Z_MAX_WINDOWBITS, Z_MAX_WINDOWBITS);
  return format === DEFLATERAW ? Math.max(bits, 9) : bits; // zlib does the same for the other formats itself.
}

const failure = (status, message) => Object.assign(new Error(message), { errno: status, code: codes[status] });

// zlib, as a library: it opens a handle, and says what the numbers of flushes and statuses mean.
const ZLIB = {
  fullFlush: constants.Z_FULL_FLUSH,
  finish: Z_FINISH,
  highestFlush: Z_BLOCK,

  open(format, options, coder) {
    const windowBits = readWindowBits(options.windowBits, format);
    coder.level = readLevel(options.level, "options.level", constants.Z_DEFAULT_LEVEL);
    const memoryLevel = readNumber(options.memLevel, "options.memLevel", 1, 9, constants.Z_DEFAULT_MEMLEVEL);
    coder.strategy = readStrategy(options.strategy, "options.strategy", constants.Z_DEFAULT_STRATEGY);
    const { dictionary = new Uint8Array(0) } = options;
    if (!holdsBytes(dictionary)) {
      const expected = "an instance of Buffer, TypedArray, DataView, or ArrayBuffer";
      throw invalidType("options.dictionary", expected, dictionary);
    }
    return binding.openZlib(format, windowBits, memoryLevel, coder.level, coder.strategy, dictionary);
  },

  check(status, message) {
    if (status !== Z_OK && status !== Z_STREAM_END && status !== Z_BUF_ERROR) throw failure(status, message);
  },
};

class Coder {
  #format;
  #handle;
  #chunk; // Where the output goes. The part before `#filledCount` has been given out.
  #filledCount = 0;
  #input;
  #takenCount = 0;
  #flush = Z_NO_FLUSH;

  totalTaken = 0;
  hasMore = false; // Whether this input needs another step.
  hasLeftovers = false; // Whether the compressed data ended before the input did.

  constructor(format, options) {
    this.#format = format;
    this.library = format < constants.BROTLI_DECODE ? ZLIB : require("internal/zlib/brotli");
    const { Z_DEFAULT_CHUNK, Z_MIN_CHUNK } = constants;
    this.chunkSize = readNumber(options.chunkSize, "options.chunkSize", Z_MIN_CHUNK, Infinity, Z_DEFAULT_CHUNK);
    this.usualFlush = this.readFlush(options.flush, "options.flush", Z_NO_FLUSH);
    this.lastFlush = this.readFlush(options.finishFlush, "options.finishFlush", this.library.finish);
    this.maxOutputLength = readNumber(options.maxOutputLength, "options.maxOutputLength", 1, kMaxLength, kMaxLength);
    this.#chunk = allocate(this.chunkSize);
    this.#handle = this.library.open(format, options, this);
    if (!this.#handle) throw coded(Error, "ERR_ZLIB_INITIALIZATION_FAILED", "Initialization failed");
  }

  readFlush(value, name, fallback) {
    return readNumber(value, name, Z_NO_FLUSH, this.library.highestFlush, fallback);
  }

  close() {
    binding.closeZlib(this.#handle);
    this.#input = undefined;
  }

  reset() {
    binding.resetZlib(this.#handle);
  }

  change(level, strategy) {
    binding.changeZlib(this.#handle, (this.level = level), (this.strategy = strategy));
  }

  begin(input, flush) {
    this.#input = input;
    this.#takenCount = 0;
    this.#flush = flush;
    this.hasMore = true;
  }

  // Gives a report for `endStep`: at once, or if there is a callback, to that, from the thread pool.
  step(callback) {
    if (this.#filledCount === this.#chunk.length) {
      this.#chunk = allocate(this.chunkSize);
      this.#filledCount = 0;
    }
    const chunk = this.#chunk;
    return binding.runZlib(
      this.#handle,
      this.#input,
      this.#takenCount,
      chunk,
      this.#filledCount,
      this.#flush,
      callback,
    );
  }

  // Gives the output of the step, which may be empty.
  endStep([status, taken, given, message]) {
    this.library.check(status, message, this.#format);
    this.#takenCount += taken;
    this.totalTaken += taken;
    const output = this.#chunk.subarray(this.#filledCount, (this.#filledCount += given));
    const hasInput = this.#takenCount < this.#input.byteLength;
    const hasEnded = status === Z_STREAM_END;
    this.hasMore = !hasEnded && (hasInput || this.#filledCount === this.#chunk.length);
    this.hasLeftovers = hasEnded && hasInput;
    const isCutShort = !hasEnded && !this.hasMore && this.#flush === this.library.finish;
    if (isCutShort) throw failure(Z_BUF_ERROR, "unexpected end of file");
    return output;
  }

  checkOutputLength(length) {
    if (length <= this.maxOutputLength) return;
    const message = `Cannot create a Buffer larger than ${this.maxOutputLength} bytes`;
    throw coded(RangeError, "ERR_BUFFER_TOO_LARGE", message);
  }
}

module.exports = { Coder, readLevel, readStrategy };
