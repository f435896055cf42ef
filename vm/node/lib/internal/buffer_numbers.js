// The methods of Buffer that read and write numbers.
const { checkInteger, checkType, coded, outOfRange } = require("internal/errors");

function checkPlace(buffer, offset, size) {
  if (typeof offset === "number" && buffer[offset] !== undefined && offset + size <= buffer.length) return;
  if (buffer.length >= size) checkInteger(offset, "offset", 0, buffer.length - size);
  throw coded(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS", "Attempt to access memory outside buffer bounds");
}

function readInteger(buffer, offset, size, isSigned, isLittle) {
  checkPlace(buffer, offset, size);
  let value = 0;
  for (let index = 0; index < size; index++) {
    const byte = buffer[offset + (isLittle ? size - 1 - index : index)];
    value = value * 256 + (isSigned && index === 0 ? (byte << 24) >> 24 : byte);
  }
  return value;
}

function checkValue(value, lowest, highest) {
  if (value < lowest || value > highest) throw outOfRange("value", `>= ${lowest} and <= ${highest}`, value);
}

function writeInteger(buffer, value, offset, size, isSigned, isLittle) {
  const limit = 256 ** size / (isSigned ? 2 : 1);
  checkValue(+value, isSigned ? -limit : 0, limit - 1);
  checkPlace(buffer, offset, size);
  for (let index = 0, rest = Math.trunc(value); index < size; index++, rest = Math.floor(rest / 256))
    buffer[offset + (isLittle ? index : size - 1 - index)] = rest;
  return offset + size;
}

function define(name, read, write) {
  for (const spelling of [name, name.replace("UInt", "Uint")]) {
    exports[`read${spelling}`] = read;
    exports[`write${spelling}`] = write;
  }
}

// Without a size, the caller gives one.
function defineInteger(name, size, isSigned, isLittle) {
  const sizeOf = given => size ?? checkInteger(given, "byteLength", 1, 6);
  define(
    name,
    function (offset = 0, given = undefined) {
      return readInteger(this, offset, sizeOf(given), isSigned, isLittle);
    },
    function (value, offset = 0, given = undefined) {
      return writeInteger(this, value, offset, sizeOf(given), isSigned, isLittle);
    },
  );
}

function defineWide(name, List, isLittle, ...range) {
  const element = new List(1),
    bytes = new Uint8Array(element.buffer),
    size = bytes.length;
  define(
    name,
    function (offset = 0) {
      checkPlace(this, offset, size);
      for (let index = 0; index < size; index++) bytes[isLittle ? index : size - 1 - index] = this[offset + index];
      return element[0];
    },
    function (value, offset = 0) {
      if (range.length > 0) checkValue(checkType(value, "value", "bigint"), ...range);
      checkPlace(this, offset, size);
      element[0] = value;
      for (let index = 0; index < size; index++) this[offset + index] = bytes[isLittle ? index : size - 1 - index];
      return offset + size;
    },
  );
}

defineInteger("Int8", 1, true, true);
defineInteger("UInt8", 1, false, true);
for (const [order, isLittle] of [
  ["LE", true],
  ["BE", false],
]) {
  for (const [bits, size] of [
    ["", undefined],
    [16, 2],
    [32, 4],
  ]) {
    defineInteger(`Int${bits}${order}`, size, true, isLittle);
    defineInteger(`UInt${bits}${order}`, size, false, isLittle);
  }
  defineWide(`Float${order}`, Float32Array, isLittle);
  defineWide(`Double${order}`, Float64Array, isLittle);
  defineWide(`BigInt64${order}`, BigInt64Array, isLittle, -(2n ** 63n), 2n ** 63n - 1n);
  defineWide(`BigUInt64${order}`, BigUint64Array, isLittle, 0n, 2n ** 64n - 1n);
}
