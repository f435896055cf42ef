// Brotli, as the library of a Coder.
const { coded, invalidType } = require("internal/errors");
const { constants } = require("internal/zlib/constants");

exports.fullFlush = constants.BROTLI_OPERATION_FLUSH;
exports.finish = constants.BROTLI_OPERATION_FINISH;
exports.highestFlush = constants.BROTLI_OPERATION_EMIT_METADATA;

exports.open = (format, options) => {
  const parameters = new Map();
  for (const [key, value] of Object.entries(options.params ?? {})) {
    const number = Number(key);
    if (!Number.isInteger(number) || number < 0 || number > constants.BROTLI_PARAM_NDIRECT || parameters.has(number)) {
      throw coded(RangeError, "ERR_BROTLI_INVALID_PARAM", `${key} is not a valid Brotli parameter`);
    }
    if (typeof value !== "number" && typeof value !== "boolean") {
      throw invalidType("options.params[key]", "of type number", value);
    }
    parameters.set(number, value >>> 0);
  }
  return binding.openBrotli(format === constants.BROTLI_ENCODE, [...parameters].flat());
};

exports.check = (errno, message, format) => {
  if (errno >= 0) return;
  if (format === constants.BROTLI_ENCODE) {
    throw Object.assign(new Error("Compression failed"), { errno, code: "ERR_BROTLI_COMPRESSION_FAILED" });
  }
  const name = Object.keys(constants).find(key => key.startsWith("BROTLI_DECODER_ERROR") && constants[key] === errno);
  throw Object.assign(new Error("Decompression failed"), { errno, code: name?.replace("BROTLI_DECODER", "ERR_") });
};
