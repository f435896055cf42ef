// Node's `querystring`. A program may replace `escape` and `unescape`, which the rest then uses.
const { coded } = require("internal/errors");
const { percentDecode } = require("internal/url/form");

const DEFAULT_MAX_KEYS = 1000;

// As in Node, a lone surrogate is joined with the next unit, whatever that is. Only one at the very end is an error.
function escape(value) {
  const text = typeof value === "object" ? String(value) : value + "";
  if (text.isWellFormed()) return encodeURIComponent(text);
  const paired = text.replace(/([\ud800-\udfff])([^]?)/g, (_, lead, trail) => {
    if (trail === "") throw coded(URIError, "ERR_INVALID_URI", "URI malformed");
    return String.fromCharCode(0xd800 | (lead.charCodeAt(0) & 0x3ff), 0xdc00 | (trail.charCodeAt(0) & 0x3ff));
  });
  return encodeURIComponent(paired);
}

function unescapeBuffer(text, decodesSpaces) {
  const toByte = (_, digits) => String.fromCharCode(parseInt(digits, 16));
  return Buffer.from((decodesSpaces ? text.replaceAll("+", " ") : text).replace(/%([\da-f]{2})/gi, toByte), "latin1");
}

function unescape(value, decodesSpaces) {
  const text = `${value}`;
  return percentDecode(decodesSpaces ? text.replaceAll("+", " ") : text);
}

function parse(text, separator, assignment, options) {
  const fields = { __proto__: null };
  if (typeof text !== "string") return fields;
  assignment = `${assignment || "="}`;
  const maxKeys = typeof options?.maxKeys === "number" ? options.maxKeys : DEFAULT_MAX_KEYS;
  const custom = typeof options?.decodeURIComponent === "function" ? options.decodeURIComponent : querystring.unescape;
  function decode(part) {
    if (custom === unescape || part === "") return unescape(part, true);
    try {
      return custom(part.replaceAll("+", "%20"));
    } catch {
      return unescape(part, true);
    }
  }
  const limit = maxKeys > 0 && maxKeys < 2 ** 32 ? maxKeys : undefined;
  for (const pair of text.split(`${separator || "&"}`, limit)) {
    if (pair === "") continue;
    const end = pair.indexOf(assignment);
    const name = decode(end < 0 ? pair : pair.slice(0, end));
    const value = end < 0 ? "" : decode(pair.slice(end + assignment.length));
    const known = fields[name];
    if (Array.isArray(known)) known.push(value);
    else fields[name] = known === undefined ? value : [known, value];
  }
  return fields;
}

const isWritable = value => ["string", "boolean", "bigint"].includes(typeof value) || Number.isFinite(value);

function stringify(fields, separator, assignment, options) {
  if (typeof fields !== "object" || fields === null) return "";
  const encode = typeof options?.encodeURIComponent === "function" ? options.encodeURIComponent : querystring.escape;
  const pairs = [];
  for (const [name, values] of Object.entries(fields)) {
    const start = encode(name) + (assignment || "=");
    for (const value of Array.isArray(values) ? values : [values]) {
      pairs.push(start + encode(isWritable(value) ? `${value}` : ""));
    }
  }
  return pairs.join(separator || "&");
}

const querystring = { unescapeBuffer, unescape, escape, stringify, encode: stringify, parse, decode: parse };
module.exports = querystring;
