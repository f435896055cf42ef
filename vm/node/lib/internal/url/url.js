// https://url.spec.whatwg.org/#url-class. The parser is in vm/node/url.
//
// A URL is kept as its text and the places of its parts, so that reading one is to cut it out.
const { missingArguments } = require("internal/errors");
const { customInspect } = require("internal/objects");
const { parseForm, serializeForm } = require("internal/url/form");
const { link, listOf, replaceList, URLSearchParams } = require("internal/url/search_params");
const { defineInterface } = require("internal/web_interface");

const offsets = new Uint32Array(7); // The binding fills it, as `Offsets` in vm/node/url/url.h says.
const TUPLE_ORIGINS = ["http:", "https:", "ws:", "wss:", "ftp:"];
const SHOWN = "href origin protocol username password host hostname port pathname search searchParams hash".split(" ");

const parse = (input, base) => binding.parseUrl(`${input}`, base === undefined ? base : `${base}`, offsets);
const invalidUrl = (input, base) =>
  Object.assign(new TypeError("Invalid URL"), { code: "ERR_INVALID_URL", input, ...(base && { base }) });

class URL {
  #text;
  #schemeEnd;
  #usernameEnd;
  #hostStart;
  #hostEnd;
  #pathStart;
  #queryStart;
  #fragmentStart;
  #params = null;
  #isQueryStale = false; // The params have changed. To write them out each time would make `append` quadratic.

  constructor(input, base = undefined) {
    if (arguments.length === 0) throw missingArguments("url");
    const text = parse(input, base);
    if (text === undefined) throw invalidUrl(`${input}`, base === undefined ? base : `${base}`);
    this.#adopt(text);
  }

  static canParse(input, base = undefined) {
    if (arguments.length === 0) throw missingArguments("url");
    return parse(input, base) !== undefined;
  }
  static parse(input, base = undefined) {
    if (arguments.length === 0) throw missingArguments("url");
    const text = parse(input, base);
    return text === undefined ? null : new URL(text);
  }
  static createObjectURL(blob) {
    return require("internal/blob").createObjectURL(blob);
  }
  static revokeObjectURL(url) {
    if (arguments.length === 0) throw missingArguments("url");
    require("internal/blob").revokeObjectURL(`${url}`);
  }

  #adopt(text) {
    this.#text = text;
    this.#schemeEnd = offsets[0];
    this.#usernameEnd = offsets[1];
    this.#hostStart = offsets[2];
    this.#hostEnd = offsets[3];
    this.#pathStart = offsets[4];
    this.#queryStart = offsets[5];
    this.#fragmentStart = offsets[6];
  }

  #current() {
    if (this.#isQueryStale) {
      this.#isQueryStale = false;
      this.#change("search", serializeForm(listOf(this.#params)));
    }
    return this.#text;
  }

  #change(property, value) {
    const text = `${value}`;
    this.#adopt(binding.changeUrl(this.#current(), property, text, offsets));
  }

  #updateParams() {
    if (this.#params === null) return;
    const query = this.#text.slice(this.#queryStart + 1, this.#fragmentStart);
    replaceList(this.#params, parseForm(query));
  }

  toString() {
    return this.#current();
  }
  get href() {
    return this.#current();
  }
  set href(value) {
    const text = parse(value);
    if (text === undefined) throw invalidUrl(`${value}`);
    this.#isQueryStale = false;
    this.#adopt(text);
    this.#updateParams();
  }
  get origin() {
    const protocol = this.#text.slice(0, this.#schemeEnd);
    if (TUPLE_ORIGINS.includes(protocol)) return `${protocol}//${this.#text.slice(this.#hostStart, this.#pathStart)}`;
    const inner = protocol === "blob:" ? URL.parse(this.pathname) : null;
    return inner?.protocol === "http:" || inner?.protocol === "https:" ? inner.origin : "null";
  }
  get protocol() {
    return this.#text.slice(0, this.#schemeEnd);
  }
  set protocol(value) {
    this.#change("protocol", value);
  }
  get username() {
    return this.#text.slice(this.#schemeEnd + 2, this.#usernameEnd);
  }
  set username(value) {
    this.#change("username", value);
  }
  get password() {
    return this.#text.slice(this.#usernameEnd + 1, this.#hostStart - 1);
  }
  set password(value) {
    this.#change("password", value);
  }
  get host() {
    return this.#text.slice(this.#hostStart, this.#text[this.#hostEnd] === ":" ? this.#pathStart : this.#hostEnd);
  }
  set host(value) {
    this.#change("host", value);
  }
  get hostname() {
    return this.#text.slice(this.#hostStart, this.#hostEnd);
  }
  set hostname(value) {
    this.#change("hostname", value);
  }
  get port() {
    return this.#text[this.#hostEnd] === ":" ? this.#text.slice(this.#hostEnd + 1, this.#pathStart) : "";
  }
  set port(value) {
    this.#change("port", value);
  }
  get pathname() {
    return this.#current().slice(this.#pathStart, this.#queryStart);
  }
  set pathname(value) {
    this.#change("pathname", value);
  }
  get search() {
    const text = this.#current();
    return this.#fragmentStart - this.#queryStart > 1 ? text.slice(this.#queryStart, this.#fragmentStart) : "";
  }
  set search(value) {
    this.#change("search", value);
    this.#updateParams();
  }
  get searchParams() {
    if (this.#params === null) {
      this.#params = new URLSearchParams(this.#text.slice(this.#queryStart, this.#fragmentStart));
      link(this.#params, () => (this.#isQueryStale = true));
    }
    return this.#params;
  }
  get hash() {
    return this.#text.length - this.#fragmentStart > 1 ? this.#text.slice(this.#fragmentStart) : "";
  }
  set hash(value) {
    this.#change("hash", value);
  }
  toJSON() {
    return this.#current();
  }

  [customInspect](depth, options, inspect) {
    if (typeof depth === "number" && depth < 0) return this;
    const fields = Object.fromEntries(SHOWN.map(name => [name, this[name]]));
    return `${this.constructor.name} ${(inspect ?? binding.inspect)(fields, options)}`;
  }
}
defineInterface(URL);

module.exports = { invalidUrl, URL, URLSearchParams };
