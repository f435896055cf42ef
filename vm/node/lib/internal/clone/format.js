// The format of `v8.serialize`, which is V8's, so that node and weft can read each other's data. A value is a tag and
// then its parts. Objects are numbered in the order in which they begin, and a repeated one is given by its number.

const codesOf = letters =>
  Object.fromEntries(Object.entries(letters).map(([name, letter]) => [name, letter.charCodeAt(0)]));

exports.VERSION = 15;

exports.TAGS = codesOf({
  header: "\xff",
  padding: "\0",
  hole: "-",
  undefined: "_",
  null: "0",
  true: "T",
  false: "F",
  int32: "I",
  uint32: "U",
  double: "N",
  bigint: "Z",
  utf8: "S",
  latin1: '"',
  utf16: "c",
  reference: "^",
  object: "o",
  objectEnd: "{",
  sparseArray: "a",
  sparseArrayEnd: "@",
  denseArray: "A",
  denseArrayEnd: "$",
  date: "D",
  boxedTrue: "y",
  boxedFalse: "x",
  boxedNumber: "n",
  boxedBigint: "z",
  boxedString: "s",
  regExp: "R",
  map: ";",
  mapEnd: ":",
  set: "'",
  setEnd: ",",
  buffer: "B",
  resizableBuffer: "~",
  transferredBuffer: "t",
  sharedBuffer: "u",
  view: "V", // It follows its buffer.
  hostObject: "\\",
  error: "r",
});

exports.ERROR_PARTS = codesOf({ message: "m", cause: "c", stack: "s", end: "." });
exports.ERROR_TYPES = codesOf({
  EvalError: "E",
  RangeError: "R",
  ReferenceError: "F",
  SyntaxError: "S",
  TypeError: "T",
  URIError: "U",
});

exports.VIEW_TYPES = codesOf({
  Int8Array: "b",
  Uint8Array: "B",
  Uint8ClampedArray: "C",
  Int16Array: "w",
  Uint16Array: "W",
  Int32Array: "d",
  Uint32Array: "D",
  Float16Array: "h",
  Float32Array: "f",
  Float64Array: "F",
  BigInt64Array: "q",
  BigUint64Array: "Q",
  DataView: "?",
});

exports.VIEW_FLAGS = { followsBuffer: 1, isOfResizable: 2 };

exports.REGEXP_FLAGS = "gimyusldv"; // A bit each, from the lowest.

// Node writes a view as a host object: its place in this list, and only its own bytes.
exports.HOST_VIEW_TYPES = `Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array
  Float32Array Float64Array DataView Buffer BigInt64Array BigUint64Array Float16Array`.split(/\s+/);
