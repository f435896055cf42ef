const { Buffer } = require("buffer");
const { decode, normalize, toBytes, wholeLength } = require("internal/encodings");

const held = Symbol("held"); // The start of a character whose end has not come.

function StringDecoder(encoding) {
  this.encoding = normalize(encoding);
  this[held] = Buffer.alloc(0);
}

StringDecoder.prototype.write = function (data) {
  if (typeof data === "string") return data;
  let bytes = toBytes(data, undefined, "buf");
  if (this[held].length > 0) bytes = Buffer.concat([this[held], bytes]);
  const length = wholeLength(bytes, this.encoding);
  this[held] = Buffer.from(bytes.subarray(length));
  return decode(bytes.subarray(0, length), this.encoding);
};

StringDecoder.prototype.end = function (data = "") {
  const text = this.write(data) + decode(this[held], this.encoding);
  this[held] = Buffer.alloc(0);
  return text;
};

exports.StringDecoder = StringDecoder;
