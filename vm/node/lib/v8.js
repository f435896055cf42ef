// `serialize` keeps what `structuredClone` keeps, in a format that only weft reads: JSON, in which whatever is not a
// plain primitive is an Array that begins with its kind. Objects are numbered as they are met, so they can be shared.
const { Buffer } = require("buffer");
const { decode, toBytes } = require("internal/encodings");
const { withMissing } = require("internal/errors");
const { structuredClone } = require("internal/structured_clone");

const HEADER = "weft 1\n";
const PRIMITIVES = { undefined: () => undefined, number: Number, bigint: BigInt };
const toBase64 = data => decode(toBytes(data), "base64");

function pack(root) {
  const numbers = new Map();
  const packAll = values => Array.from(values, packOne);

  function packOne(value) {
    if (Object.is(value, -0)) return ["number", "-0"];
    if (Object.hasOwn(PRIMITIVES, typeof value) && !Number.isFinite(value)) return [typeof value, `${value}`];
    if (value === null || ["string", "number", "boolean"].includes(typeof value)) return value;
    if (numbers.has(value)) return ["seen", numbers.get(value)];
    numbers.set(value, numbers.size);
    const kind = Array.isArray(value) ? "Array" : binding.boxedType(value) || binding.classOf(value);
    if (kind === "Object" || kind === "Array")
      return [kind, kind === "Array" ? value.length : 0, packAll(Object.entries(value).flat())];
    if (kind === "Map") return [kind, 0, packAll([...value].flat())];
    if (kind === "Set") return [kind, 0, packAll(value)];
    if (ArrayBuffer.isView(value)) return [Buffer.isBuffer(value) ? "Buffer" : "view", [kind, toBase64(value)]];
    const copy = structuredClone(value); // It refuses what cannot be kept.
    if (kind === "Date") return [kind, `${+copy}`];
    if (kind === "RegExp") return [kind, [copy.source, copy.flags]];
    if (kind === "Error") return [kind, [copy.name, copy.message, copy.stack]];
    return kind.endsWith("ArrayBuffer") ? ["bytes", toBase64(copy)] : ["boxed", packOne(copy.valueOf())];
  }
  return packOne(root);
}

const fromBase64 = text => Buffer.from(text, "base64");
const MAKERS = {
  Object: () => ({}),
  Array: length => new Array(length),
  Map: () => new Map(),
  Set: () => new Set(),
  Date: time => new Date(Number(time)),
  RegExp: ([source, flags]) => new RegExp(source, flags),
  Error: ([name, message, stack]) => Object.assign(new globalThis[name](message), { stack }),
  Buffer: ([, text]) => fromBase64(text),
  view: ([kind, text]) => new globalThis[kind](fromBase64(text).buffer),
  bytes: text => fromBase64(text).buffer,
  boxed: packed => Object(unpack(packed, [])),
};

function unpack(packed, objects) {
  if (!Array.isArray(packed)) return packed;
  const [kind, detail, contents = []] = packed;
  if (kind === "seen") return objects[detail];
  if (Object.hasOwn(PRIMITIVES, kind)) return PRIMITIVES[kind](detail);
  const object = MAKERS[kind](detail);
  objects.push(object);
  const members = contents.map(member => unpack(member, objects));
  for (let index = 0; index < members.length; index += kind === "Set" ? 1 : 2) {
    const [key, value] = [members[index], members[index + 1]];
    if (kind === "Set") object.add(key);
    else if (kind === "Map") object.set(key, value);
    else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  }
  return object;
}

module.exports = withMissing("v8", "Deserializer Serializer setFlagsFromString writeHeapSnapshot", {
  getHeapStatistics() {
    const { heapTotal, heapUsed } = process.memoryUsage();
    const limit = require("os").totalmem();
    return {
      total_heap_size: heapTotal,
      total_available_size: limit - heapUsed,
      used_heap_size: heapUsed,
      heap_size_limit: limit,
    };
  },
  serialize: value => Buffer.from(HEADER + JSON.stringify(pack(value))),
  deserialize(data) {
    const text = decode(toBytes(data, undefined, "buffer"));
    if (!text.startsWith(HEADER)) throw new Error("Unable to deserialize cloned data: weft did not write it");
    return unpack(JSON.parse(text.slice(HEADER.length)), []);
  },
});
