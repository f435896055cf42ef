const { percentDecode } = require("internal/url/percent");

const escape = text => encodeURIComponent(text);
const isWritable = value => ["string", "boolean", "bigint"].includes(typeof value) || Number.isFinite(value);

function parse(text, separator, assignment, { maxKeys = 1000, decodeURIComponent: decode = percentDecode } = {}) {
  const fields = Object.create(null);
  assignment ||= "=";
  for (const pair of typeof text === "string" ? text.split(separator || "&", maxKeys || undefined) : []) {
    if (pair === "") continue;
    const [first, ...rest] = pair.replaceAll("+", "%20").split(assignment);
    const name = decode(first),
      value = decode(rest.join(assignment));
    fields[name] = name in fields ? [fields[name], value].flat() : value;
  }
  return fields;
}

function stringify(fields, separator, assignment, { encodeURIComponent: encode = escape } = {}) {
  const pairsFor = ([name, values]) =>
    [values].flat().map(value => encode(name) + (assignment || "=") + encode(isWritable(value) ? `${value}` : ""));
  return Object.entries(typeof fields === "object" ? (fields ?? {}) : {})
    .flatMap(pairsFor)
    .join(separator || "&");
}

module.exports = { escape, parse, stringify, decode: parse, encode: stringify, unescape: percentDecode };
