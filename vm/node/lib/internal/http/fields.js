// What a header's name and value may hold. Above all, no line break gets into a message.
const { coded } = require("internal/errors");

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const FORBIDDEN_IN_VALUE = /[^\t\x20-\x7e\x80-\xff]/;
const MOST_KNOWN_NAMES = 500;

const knownNames = new Map(); // Each is valid, and gives its lower case.

const isToken = text => TOKEN.test(text);
const hasForbiddenCharacter = text => FORBIDDEN_IN_VALUE.test(text);

const invalidCharacter = (place, name) =>
  coded(TypeError, "ERR_INVALID_CHAR", `Invalid character in ${place}${name === undefined ? "" : ` ["${name}"]`}`);

// Gives it in lower case.
function checkName(name, label) {
  let lower = knownNames.get(name);
  if (lower !== undefined) return lower;
  if (typeof name !== "string" || !isToken(name)) {
    throw coded(TypeError, "ERR_INVALID_HTTP_TOKEN", `${label || "Header name"} must be a valid HTTP token ["${String(name)}"]`);
  }
  lower = name.toLowerCase();
  if (knownNames.size < MOST_KNOWN_NAMES && name.length < 64) knownNames.set(name, lower);
  return lower;
}

function checkValue(name, value) {
  if (value === undefined) throw coded(TypeError, "ERR_HTTP_INVALID_HEADER_VALUE", `Invalid value "undefined" for header "${name}"`);
  if (typeof value !== "number" && FORBIDDEN_IN_VALUE.test(value)) throw invalidCharacter("header content", name);
}

const lowerCaseOf = name => knownNames.get(name) ?? name.toLowerCase();

const headersSent = action =>
  coded(Error, "ERR_HTTP_HEADERS_SENT", `Cannot ${action} headers after they are sent to the client`);

module.exports = {
  checkName,
  checkValue,
  hasForbiddenCharacter,
  headersSent,
  invalidCharacter,
  isToken,
  lowerCaseOf,
  SAYS_CHUNKED: /\bchunked\b/i,
  SAYS_CONTINUE: /\b100-continue\b/i,
};
