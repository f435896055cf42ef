// URL and URLSearchParams.
const { coded } = require("internal/errors");
const { customInspect } = require("internal/objects");
const { parseHost } = require("internal/url/hosts");
const { hasOpaquePath, isSpecial, parse, parsePath, parsePort, parseQuery, serialize } = require("internal/url/parser");
const { encodeForm, encodeFragment, encodeUserInfo, percentDecode } = require("internal/url/percent");

const attach = Symbol("attach");
const toText = value => `${value}`.toWellFormed();

function parseForm(text) {
  return text
    .split("&")
    .filter(Boolean)
    .map(pair => /^([^=]*)=?(.*)$/s.exec(pair.replaceAll("+", " ")).slice(1).map(percentDecode));
}

function toPair(entry) {
  const pair = Array.from(entry, toText);
  if (pair.length !== 2)
    throw coded(TypeError, "ERR_INVALID_TUPLE", "Each query pair must be an iterable [name, value] tuple");
  return pair;
}

const matching = (name, value) => pair => pair[0] === `${name}` && (value === undefined || pair[1] === `${value}`);

class URLSearchParams {
  #pairs;
  #record; // Of the URL whose query this is.

  constructor(source = "") {
    this.#pairs =
      Object(source) === source
        ? Array.from(Symbol.iterator in source ? source : Object.entries(source), toPair)
        : parseForm(toText(source ?? "").replace(/^\?/, ""));
  }

  get size() {
    return this.#pairs.length;
  }
  get [Symbol.toStringTag]() {
    return "URLSearchParams";
  }

  get(name) {
    return this.#pairs.find(matching(name))?.[1] ?? null;
  }
  getAll(name) {
    return this.#pairs.filter(matching(name)).map(([, value]) => value);
  }
  has(name, value) {
    return this.#pairs.some(matching(name, value));
  }
  append(name, value) {
    this.#change([...this.#pairs, toPair([name, value])]);
  }
  delete(name, value) {
    this.#change(this.#pairs.filter(pair => !matching(name, value)(pair)));
  }
  sort() {
    this.#change(this.#pairs.toSorted(([left], [right]) => (left > right) - (left < right)));
  }
  entries() {
    return this.#pairs.map(pair => [...pair]).values();
  }
  keys() {
    return this.#pairs.map(([name]) => name).values();
  }
  values() {
    return this.#pairs.map(([, value]) => value).values();
  }
  forEach(action, receiver) {
    this.#pairs.forEach(([name, value]) => action.call(receiver, value, name, this));
  }
  toString() {
    return this.#pairs.map(pair => pair.map(encodeForm).join("=")).join("&");
  }
  [Symbol.iterator]() {
    return this.entries();
  }

  set(name, value) {
    const first = this.#pairs.findIndex(matching(name));
    this.delete(name);
    this.#change(this.#pairs.toSpliced(first < 0 ? this.size : first, 0, toPair([name, value])));
  }

  [attach](record) {
    this.#record = record;
    this.#pairs = parseForm(record.query ?? "");
    return this;
  }

  [customInspect](depth, options, inspect) {
    const entries = this.#pairs.map(pair => pair.map(text => inspect(text, options)).join(" => "));
    return `URLSearchParams {${entries.length > 0 ? ` ${entries.join(", ")} ` : ""}}`;
  }

  #change(pairs) {
    this.#pairs = pairs;
    if (this.#record) this.#record.query = this.toString() || null;
  }
}

function parseAgainst(input, base) {
  const record = base === undefined ? undefined : parse(`${base}`);
  return record === null ? null : parse(`${input}`, record);
}

function parseOrThrow(input, base) {
  const record = parseAgainst(input, base);
  if (!record)
    throw coded(TypeError, "ERR_INVALID_URL", "Invalid URL", { input: `${input}`, ...(base && { base: `${base}` }) });
  return record;
}

// A setter ignores what is invalid.
class URL {
  #record;
  #parameters;

  constructor(input, base) {
    this.#record = parseOrThrow(input, base);
  }

  static canParse(input, base) {
    return parseAgainst(input, base) !== null;
  }
  static parse(input, base) {
    return URL.canParse(input, base) ? new URL(input, base) : null;
  }

  get href() {
    return serialize(this.#record);
  }
  get origin() {
    return isSpecial(this.#record) && this.protocol !== "file:" ? `${this.protocol}//${this.host}` : "null";
  }
  get protocol() {
    return `${this.#record.scheme}:`;
  }
  get username() {
    return this.#record.username;
  }
  get password() {
    return this.#record.password;
  }
  get host() {
    return this.hostname + (this.port && `:${this.port}`);
  }
  get hostname() {
    return this.#record.host ?? "";
  }
  get port() {
    return this.#record.port;
  }
  get pathname() {
    return this.#record.path;
  }
  get search() {
    return this.#record.query ? `?${this.#record.query}` : "";
  }
  get searchParams() {
    return (this.#parameters ??= new URLSearchParams()[attach](this.#record));
  }
  get hash() {
    return this.#record.fragment ? `#${this.#record.fragment}` : "";
  }
  get [Symbol.toStringTag]() {
    return "URL";
  }

  set href(text) {
    this.#record = parseOrThrow(text);
    this.#parameters?.[attach](this.#record);
  }

  set protocol(text) {
    const scheme = /^[a-z][a-z\d+.-]*(?=:|$)/.exec(`${text}`.toLowerCase())?.[0];
    if (!scheme || isSpecial({ scheme }) !== isSpecial(this.#record)) return;
    Object.assign(this.#record, { scheme, port: parsePort({ scheme }, this.port) });
  }

  set username(text) {
    this.#setBesideHost("username", encodeUserInfo(toText(text)));
  }
  set password(text) {
    this.#setBesideHost("password", encodeUserInfo(toText(text)));
  }
  set port(text) {
    this.#setBesideHost("port", parsePort(this.#record, /^\d+|^$/.exec(text)?.[0] ?? "invalid"));
  }
  set hash(text) {
    this.#record.fragment = text === "" ? null : encodeFragment(toText(text).replace(/^#/, ""));
  }

  set host(text) {
    const [, hostname, port] = /^(\[.*\]|[^:]*):?(.*)/s.exec(text);
    this.hostname = hostname;
    if (port) this.port = port;
  }

  set hostname(text) {
    const host = parseHost(toText(text).replace(/[/?#].*/s, ""), isSpecial(this.#record));
    if (host !== null && !hasOpaquePath(this.#record)) this.#record.host = host;
  }

  set pathname(text) {
    if (!hasOpaquePath(this.#record)) this.#record.path = parsePath(this.#record, toText(text).replace(/^\/?/, "/"));
  }

  set search(text) {
    this.#record.query = text === "" ? null : parseQuery(this.#record, toText(text).replace(/^\?/, ""));
    this.#parameters?.[attach](this.#record);
  }

  toString() {
    return this.href;
  }
  toJSON() {
    return this.href;
  }

  [customInspect](depth, options, inspect) {
    const names = "href origin protocol username password host hostname port pathname search searchParams hash";
    return `URL ${inspect(Object.fromEntries(names.split(" ").map(name => [name, this[name]])), options)}`;
  }

  #setBesideHost(field, value) {
    if (value !== null && this.#record.host && this.protocol !== "file:") this.#record[field] = value;
  }
}

module.exports = { URL, URLSearchParams };
