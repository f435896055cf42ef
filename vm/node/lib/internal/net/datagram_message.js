// Reads the arguments of a UDP socket's `send`.
const { Buffer } = require("buffer");
const { checkType, coded, invalidType } = require("internal/errors");
const { checkPort } = require("internal/net/addresses");
const { viewAsBuffer } = require("internal/stream/state");

const MESSAGE_TYPES = "of type string or an instance of Buffer, TypedArray, or DataView";

const alreadyConnected = () => coded(Error, "ERR_SOCKET_DGRAM_IS_CONNECTED", "Already connected");
const outOfBounds = name => coded(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS", `"${name}" is outside of buffer bounds`);

function toBuffer(data, name) {
  if (typeof data === "string") return Buffer.from(data);
  if (!ArrayBuffer.isView(data)) throw invalidType(name, MESSAGE_TYPES, data);
  return viewAsBuffer(data);
}

function partOf(data, offset, length) {
  const bytes = toBuffer(data, "buffer");
  if (offset >>> 0 > bytes.length) throw outOfBounds("offset");
  if ((offset >>> 0) + (length >>> 0) > bytes.length) throw outOfBounds("length");
  return bytes.subarray(offset >>> 0, (offset >>> 0) + (length >>> 0));
}

function joined(data) {
  if (!Array.isArray(data)) return toBuffer(data, "buffer");
  if (data.every(part => typeof part === "string" || ArrayBuffer.isView(part)))
    return Buffer.concat(Array.from(data, part => toBuffer(part)));
  throw invalidType("buffer list arguments", MESSAGE_TYPES, data);
}

// A message may be followed by an offset and a length, then by a port and a host, and then by a callback.
function readMessage(isConnected, data, rest) {
  const [, , third, fourth] = rest;
  const hasRange = isConnected ? typeof rest[1] === "number" : fourth || (third && typeof third !== "function");
  if (hasRange) data = partOf(data, ...rest.splice(0, 2));
  const place = rest.findIndex(value => typeof value === "function");
  const [port, host] = place < 0 ? rest : rest.slice(0, place);
  const bytes = joined(data);
  if (isConnected && (port || host)) throw alreadyConnected();
  if (!isConnected) checkPort(port, "Port", false);
  if (host !== undefined && host !== null) checkType(host, "address", "string");
  return { bytes, port: Number(port ?? 0), host, callback: rest[place] };
}

module.exports = { alreadyConnected, readMessage };
