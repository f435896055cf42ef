// Random bytes, integers and UUIDs, from the system's generator.
const { allocate } = require("internal/buffer/class");
const { holdsBytes } = require("internal/encodings");
const { checked, checkNumber, checkType, invalidType, outOfRange, systemError } = require("internal/errors");

const MAX_SIZE = 2 ** 31 - 1;
const PART_SIZE = 16 << 20; // The script can be stopped between two parts.

// Its offset and size count elements, and the result counts bytes.
function rangeOf(target, offset, size) {
  if (!holdsBytes(target)) throw invalidType("buf", "an instance of ArrayBuffer or ArrayBufferView", target);
  const { byteLength, BYTES_PER_ELEMENT: width = 1 } = target;
  const toByteCount = (count, name, most) =>
    Math.floor(checkNumber(checkType(count, name, "number") * width, name, 0, most));
  const start = toByteCount(offset, "offset", Math.min(byteLength, MAX_SIZE));
  const end = size === undefined ? byteLength : start + toByteCount(size, "size", MAX_SIZE);
  if (end > byteLength) throw outOfRange("size + offset", `<= ${byteLength}`, end);
  return [start, end];
}

function fill(target, start, end) {
  for (; start < end; start += PART_SIZE) {
    checked(binding.fillRandomly(target, start, Math.min(start + PART_SIZE, end)), "getrandom");
  }
  return target;
}

const randomFillSync = (target, offset = 0, size = undefined) => fill(target, ...rangeOf(target, offset, size));

function randomFill(target, offset, size, callback) {
  if (typeof offset === "function") [callback, offset, size] = [offset, 0, undefined];
  else if (typeof size === "function") [callback, size] = [size, undefined];
  const [start, end] = rangeOf(target, offset, size);
  checkType(callback, "callback", "function");
  binding.fillRandomly(target, start, end, result => {
    if (result < 0) callback(systemError(result, "getrandom"));
    else callback(null, target);
  });
}

// Small amounts come from here, since a call to the system costs more than they do. No byte is used twice.
const RESERVE_SIZE = 4096;
const SMALL_SIZE = 64;
const reserve = allocate(RESERVE_SIZE);
let usedCount = RESERVE_SIZE;

// Gives the place of that many fresh bytes.
function takeFromReserve(count) {
  if (usedCount + count > RESERVE_SIZE) {
    fill(reserve, 0, RESERVE_SIZE);
    usedCount = 0;
  }
  usedCount += count;
  return usedCount - count;
}

function randomBytes(size, callback) {
  const buffer = allocate(checkNumber(size, "size", 0, MAX_SIZE));
  const { length } = buffer;
  if (callback !== undefined) return randomFill(buffer, 0, length, callback);
  if (length > SMALL_SIZE) return fill(buffer, 0, length);
  const start = takeFromReserve(length);
  binding.copyBytes(reserve, start, start + length, buffer, 0);
  return buffer;
}

const DRAW_SIZE = 6;
const DRAW_COUNT = 256 ** DRAW_SIZE;

function randomInt(lowest, limit, callback) {
  const hasLowest = limit !== undefined && typeof limit !== "function";
  if (!hasLowest) [lowest, limit, callback] = [0, lowest, limit];
  if (callback !== undefined) checkType(callback, "callback", "function");
  if (!Number.isSafeInteger(lowest)) throw invalidType("min", "a safe integer", lowest);
  if (!Number.isSafeInteger(limit)) throw invalidType("max", "a safe integer", limit);
  if (limit <= lowest) throw outOfRange("max", `greater than the value of "min" (${lowest})`, limit);
  const range = limit - lowest;
  if (range >= DRAW_COUNT) throw outOfRange(hasLowest ? "max - min" : "max", `<= ${DRAW_COUNT - 1}`, range);

  // A draw above the last whole multiple of the range is rejected, so that no result is likelier than another.
  let draw;
  do draw = reserve.readUIntBE(takeFromReserve(DRAW_SIZE), DRAW_SIZE);
  while (draw >= DRAW_COUNT - (DRAW_COUNT % range));
  const result = lowest + (draw % range);
  return callback ? process.nextTick(callback, undefined, result) : result;
}

const UUID_SIZE = 16;

function randomUUID(options) {
  if (options !== undefined) {
    const { disableEntropyCache = false } = checkType(options, "options", "object");
    if (checkType(disableEntropyCache, "options.disableEntropyCache", "boolean")) {
      return binding.formatUuid(fill(allocate(UUID_SIZE), 0, UUID_SIZE), 0);
    }
  }
  return binding.formatUuid(reserve, takeFromReserve(UUID_SIZE));
}

module.exports = { randomBytes, randomFill, randomFillSync, randomInt, randomUUID };
