// Reads what `v8.serialize` once wrote in weft, which users may have stored. After its header it is JSON, in which
// whatever is not a plain primitive is an Array that begins with its kind. Objects are numbered as they are met, so
// that they can be shared.
const header = "weft 1\n";

const fromBase64 = text => Buffer.from(text, "base64");
const bufferOf = text => new Uint8Array(fromBase64(text)).buffer;

const primitives = { __proto__: null, undefined: () => undefined, number: Number, bigint: BigInt };
const makers = {
  __proto__: null,
  Object: () => ({}),
  Array: length => new Array(length),
  Map: () => new Map(),
  Set: () => new Set(),
  Date: time => new Date(Number(time)),
  RegExp: ([source, flags]) => new RegExp(source, flags),
  Error: ([name, message, stack]) => Object.assign(new binding.globals[name](message), { stack }),
  Buffer: ([, text]) => fromBase64(text),
  view: ([kind, text]) => new binding.globals[kind](bufferOf(text)),
  bytes: bufferOf,
  boxed: packed => Object(unpack(packed, [])),
};

function unpack(packed, objects) {
  if (!Array.isArray(packed)) return packed;
  const [kind, detail, contents = []] = packed;
  if (kind === "seen") return objects[detail];
  if (kind in primitives) return primitives[kind](detail);
  const object = makers[kind](detail);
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

exports.read = bytes => {
  const text = bytes.toString();
  if (!text.startsWith(header)) throw new Error("Unable to deserialize cloned data.");
  return unpack(JSON.parse(text.slice(header.length)), []);
};
