// generatePrime and checkPrime.
const { BYTE_TYPES, fromBigInt, Job, NO_BYTES, openssl, toBigInt } = require("internal/crypto/openssl");
const { holdsBytes } = require("internal/encodings");
const { checkInt32, checkType, coded, invalidType, outOfRange } = require("internal/errors");

function readNumber(value, name) {
  if (holdsBytes(value)) return toBigInt(value);
  if (typeof value !== "bigint") throw invalidType(name, `of type bigint or ${BYTE_TYPES}`, value);
  if (value < 0n) throw outOfRange(name, ">= 0", value);
  return value;
}

function generation(size, options = {}) {
  checkInt32(size, "size", 1);
  const { safe = false, bigint = false, add, rem } = checkType(options, "options", "object");
  checkType(safe, "options.safe", "boolean");
  checkType(bigint, "options.bigint", "boolean");
  const step = add === undefined ? undefined : readNumber(add, "options.add");
  const remainder = rem === undefined ? undefined : readNumber(rem, "options.rem");
  // With either of these, OpenSSL would search for ever.
  if (step?.toString(2).length > size) throw coded(RangeError, "ERR_OUT_OF_RANGE", "invalid options.add");
  if (remainder >= step) throw coded(RangeError, "ERR_OUT_OF_RANGE", "invalid options.rem");
  const numbers = [step, remainder].map(number => (number === undefined ? NO_BYTES : fromBigInt(number)));
  return new Job(openssl.generatePrime, [size, safe, ...numbers], bigint ? toBigInt : undefined);
}

function test(candidate, options = {}) {
  const number = readNumber(candidate, "candidate");
  const { checks = 0 } = checkType(options, "options", "object");
  checkInt32(checks, "options.checks", 0);
  return new Job(openssl.isPrime, [fromBigInt(number), checks]);
}

function runLater(createJob, subject, options, callback) {
  if (typeof options === "function") [options, callback] = [undefined, options];
  const job = createJob(subject, options);
  checkType(callback, "callback", "function");
  job.runLater((error, result) => callback(error ?? undefined, result));
}

exports.generatePrime = (size, options, callback) => runLater(generation, size, options, callback);
exports.generatePrimeSync = (size, options) => generation(size, options).runNow();
exports.checkPrime = (candidate, options, callback) => runLater(test, candidate, options, callback);
exports.checkPrimeSync = (candidate, options) => test(candidate, options).runNow();
