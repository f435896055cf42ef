// https://mimesniff.spec.whatwg.org/#understanding-mime-types
const { coded } = require("internal/errors");

const NOT_TOKEN = /[^!#$%&'*+\-.^_`|~\da-zA-Z]/;
const NOT_VALUE = /[^\t -~\x80-\xff]/;
const PARAMETER = /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:[^"\\]|\\.?)*)"?[^;]*|([^;]*)))?/gsy;

const isToken = text => text !== "" && !NOT_TOKEN.test(text);

function trimEnd(text) {
  let end = text.length;
  while (end > 0 && "\t\n\r ".includes(text[end - 1])) end--;
  return text.slice(0, end);
}

function invalidSyntax(part, text, index) {
  const message = `The MIME syntax for a ${part} in "${text}" is invalid${index < 0 ? "" : ` at ${index}`}`;
  return coded(TypeError, "ERR_INVALID_MIME_SYNTAX", message);
}

function checkToken(token, part, whole = token) {
  if (!isToken(token)) throw invalidSyntax(part, whole, token.search(NOT_TOKEN));
  return token.toLowerCase();
}

class MIMEParams {
  #values = new Map();

  delete(name) {
    this.#values.delete(name);
  }
  get(name) {
    return this.#values.get(name) ?? null;
  }
  has(name) {
    return this.#values.has(name);
  }
  set(name, value) {
    [name, value] = [`${name}`, `${value}`];
    checkToken(name, "parameter name");
    if (NOT_VALUE.test(value)) throw invalidSyntax("parameter value", value, value.search(NOT_VALUE));
    this.#values.set(name, value);
  }
  entries() {
    return this.#values.entries();
  }
  keys() {
    return this.#values.keys();
  }
  values() {
    return this.#values.values();
  }
  toString() {
    const quote = value => (isToken(value) ? value : `"${value.replace(/["\\]/g, "\\$&")}"`);
    return Array.from(this.#values, ([name, value]) => `${name}=${quote(value)}`).join(";");
  }
}

// What is malformed is skipped, and of equal names the first counts.
function parseParameters(text) {
  const parameters = new MIMEParams();
  for (const [, name, quoted, bare = ""] of text.matchAll(PARAMETER)) {
    const value = quoted?.replace(/\\(.)/gs, "$1") ?? trimEnd(bare);
    if (!isToken(name) || NOT_VALUE.test(value) || (value === "" && quoted === undefined)) continue;
    if (!parameters.has(name.toLowerCase())) parameters.set(name.toLowerCase(), value);
  }
  return parameters;
}

class MIMEType {
  #type;
  #subtype;
  #parameters;

  constructor(input) {
    const text = `${input}`;
    const [, type, subtype, parameters] = /^[\t\n\r ]*([^/]*)(?:\/([^;]*)(.*))?/s.exec(trimEnd(text));
    if (subtype === undefined) throw invalidSyntax("type", text, type.search(NOT_TOKEN));
    this.#type = checkToken(type, "type", text);
    this.#subtype = checkToken(trimEnd(subtype), "subtype", text);
    this.#parameters = parseParameters(parameters);
  }

  get type() {
    return this.#type;
  }
  set type(value) {
    this.#type = checkToken(`${value}`, "type");
  }
  get subtype() {
    return this.#subtype;
  }
  set subtype(value) {
    this.#subtype = checkToken(`${value}`, "subtype");
  }
  get essence() {
    return `${this.#type}/${this.#subtype}`;
  }
  get params() {
    return this.#parameters;
  }
  toString() {
    const parameters = this.#parameters.toString();
    return parameters ? `${this.essence};${parameters}` : this.essence;
  }
}

const alias = (prototype, key, value) =>
  Object.defineProperty(prototype, key, { value, writable: true, configurable: true });
alias(MIMEParams.prototype, Symbol.iterator, MIMEParams.prototype.entries);
for (const { prototype } of [MIMEParams, MIMEType]) alias(prototype, "toJSON", prototype.toString);

module.exports = { MIMEParams, MIMEType };
