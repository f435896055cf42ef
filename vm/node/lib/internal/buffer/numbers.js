// The methods of Buffer that read and write numbers.
const { outOfBounds } = require("internal/buffer/methods");
const { checkType, outOfRange } = require("internal/errors");

function refuse(value, name, lowest, highest) {
  if (Math.floor(checkType(value, name, "number")) !== value) throw outOfRange(name, "an integer", value);
  throw highest < 0 ? outOfBounds() : outOfRange(name, `>= ${lowest} and <= ${highest}`, value);
}

function checkPlace(buffer, offset, size) {
  if (typeof offset !== "number" || buffer[offset] === undefined || buffer[offset + size - 1] === undefined) {
    refuse(offset, "offset", 0, buffer.length - size);
  }
}

function checkSize(size) {
  if (!Number.isInteger(size) || size < 1 || size > 6) refuse(size, "byteLength", 1, 6);
  return size;
}

// A wide range is told as powers of two.
function refuseValue(value, size, isSigned) {
  const bits = 8 * size - (isSigned ? 1 : 0);
  const suffix = typeof value === "bigint" ? "n" : "";
  const power = `2${suffix} ** ${bits}${suffix}`;
  const range =
    size > 4
      ? `>= ${isSigned ? `-(${power})` : `0${suffix}`} and < ${power}`
      : `>= ${isSigned ? -(2 ** bits) : 0} and <= ${2 ** bits - 1}`;
  throw outOfRange("value", range, value);
}

const COUNTS_OF_VALUES = [0, 2 ** 8, 2 ** 16, 2 ** 24, 2 ** 32, 2 ** 40, 2 ** 48]; // By size.

// Gives the value as a number.
function checkWrite(buffer, value, offset, size, isSigned) {
  const number = +value;
  const limit = isSigned ? COUNTS_OF_VALUES[size] / 2 : COUNTS_OF_VALUES[size];
  if (number > limit - 1 || number < (isSigned ? -limit : 0)) refuseValue(number, size, isSigned);
  checkPlace(buffer, offset, size);
  return number;
}

function define(name, read, write) {
  for (const spelling of [name, name.replace("UInt", "Uint")]) {
    exports[`read${spelling}`] = read;
    exports[`write${spelling}`] = write;
  }
}

function defineByte(name, isSigned) {
  function read(offset = 0) {
    checkPlace(this, offset, 1);
    return isSigned ? (this[offset] << 24) >> 24 : this[offset];
  }
  function write(value, offset = 0) {
    this[offset] = checkWrite(this, value, offset, 1, isSigned);
    return offset + 1;
  }
  define(name, read, write);
}

function defineTwoBytes(name, isSigned, isLittle) {
  const [low, high] = isLittle ? [0, 1] : [1, 0];
  function read(offset = 0) {
    checkPlace(this, offset, 2);
    const bits = this[offset + low] | (this[offset + high] << 8);
    return isSigned ? (bits << 16) >> 16 : bits;
  }
  function write(value, offset = 0) {
    const bits = checkWrite(this, value, offset, 2, isSigned) | 0;
    this[offset + low] = bits;
    this[offset + high] = bits >> 8;
    return offset + 2;
  }
  define(name, read, write);
}

function loadWord(bytes, at, isLittle) {
  return isLittle
    ? bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)
    : (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
}

function storeWord(bytes, at, bits, isLittle) {
  bytes[isLittle ? at : at + 3] = bits;
  bytes[isLittle ? at + 1 : at + 2] = bits >> 8;
  bytes[isLittle ? at + 2 : at + 1] = bits >> 16;
  bytes[isLittle ? at + 3 : at] = bits >> 24;
}

function defineFourBytes(name, isSigned, isLittle) {
  function read(offset = 0) {
    checkPlace(this, offset, 4);
    const bits = loadWord(this, offset, isLittle);
    return isSigned ? bits : bits >>> 0;
  }
  function write(value, offset = 0) {
    storeWord(this, offset, checkWrite(this, value, offset, 4, isSigned) | 0, isLittle);
    return offset + 4;
  }
  define(name, read, write);
}

// The caller gives the size.
function defineAnySize(name, isSigned, isLittle) {
  function read(offset, size) {
    checkPlace(this, checkType(offset, "offset", "number"), checkSize(size));
    let value = 0;
    for (let index = 0; index < size; index++) {
      const byte = this[offset + (isLittle ? size - 1 - index : index)];
      value = value * 256 + (isSigned && index === 0 ? (byte << 24) >> 24 : byte);
    }
    return value;
  }
  function write(value, offset, size) {
    let rest = Math.trunc(checkWrite(this, value, offset, checkSize(size), isSigned));
    for (let index = 0; index < size; index++, rest = Math.floor(rest / 256)) {
      this[offset + (isLittle ? index : size - 1 - index)] = rest;
    }
    return offset + size;
  }
  define(name, read, write);
}

const words = new Int32Array(2); // Floats and bigints pass through here.

function defineByWords(name, List, isLittle, convert) {
  const element = new List(words.buffer, 0, 1);
  const size = List.BYTES_PER_ELEMENT;
  const [low, high] = isLittle || size === 4 ? [0, 4] : [4, 0];
  function read(offset = 0) {
    checkPlace(this, offset, size);
    words[0] = loadWord(this, offset + low, isLittle);
    if (size === 8) words[1] = loadWord(this, offset + high, isLittle);
    return element[0];
  }
  function write(value, offset = 0) {
    element[0] = convert(value);
    checkPlace(this, offset, size);
    storeWord(this, offset + low, words[0], isLittle);
    if (size === 8) storeWord(this, offset + high, words[1], isLittle);
    return offset + size;
  }
  define(name, read, write);
}

const toFloat = value => +value;
const toBigIntWithin = (lowest, limit) => value => {
  if (checkType(value, "value", "bigint") < lowest || value >= limit) refuseValue(value, 8, lowest < 0);
  return value;
};

defineByte("Int8", true);
defineByte("UInt8", false);
for (const order of ["LE", "BE"]) {
  const isLittle = order === "LE";
  for (const kind of ["Int", "UInt"]) {
    defineTwoBytes(`${kind}16${order}`, kind === "Int", isLittle);
    defineFourBytes(`${kind}32${order}`, kind === "Int", isLittle);
    defineAnySize(`${kind}${order}`, kind === "Int", isLittle);
  }
  defineByWords(`Float${order}`, Float32Array, isLittle, toFloat);
  defineByWords(`Double${order}`, Float64Array, isLittle, toFloat);
  defineByWords(`BigInt64${order}`, BigInt64Array, isLittle, toBigIntWithin(-(2n ** 63n), 2n ** 63n));
  defineByWords(`BigUInt64${order}`, BigUint64Array, isLittle, toBigIntWithin(0n, 2n ** 64n));
}
