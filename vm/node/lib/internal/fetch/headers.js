// https://fetch.spec.whatwg.org/#headers-class. As in Node, a script may set any header.
const { invalidType } = require("internal/errors");
const { definePairIteration, requireArguments } = require("internal/fetch/pairs");
const { customInspect } = require("internal/objects");
const { checkThis, defineInterface, isObject } = require("internal/web_interface");

const isToken = text => /^[!#$%&'*+\-.^_`|~\da-zA-Z]+$/.test(text);

function toName(name) {
  if (!isToken((name = `${name}`))) throw new TypeError(`${JSON.stringify(name)} is an invalid header name.`);
  return name;
}

function toValue(value) {
  const text = `${value}`;
  const isBlank = index => "\t\n\r ".includes(text[index]);
  let [start, end] = [0, text.length];
  while (start < end && isBlank(start)) start++;
  while (start < end && isBlank(end - 1)) end--;
  const trimmed = text.slice(start, end);
  if (/[\0\n\r\u0100-\uffff]/.test(trimmed)) throw new TypeError(`${JSON.stringify(text)} is an invalid header value.`);
  return trimmed;
}

// Its methods take a name in any case, and check nothing.
class HeaderList {
  #fields = new Map(); // By a name in lower case: how it was first `spelled`, and its `values`.
  #sorted;
  isFrozen = false;

  has(name) {
    return this.#fields.has(name.toLowerCase());
  }
  valuesOf(name) {
    return this.#fields.get(name.toLowerCase())?.values ?? [];
  }
  get(name) {
    const values = this.valuesOf(name);
    return values.length === 0 ? null : values.join(name.toLowerCase() === "cookie" ? "; " : ", ");
  }

  append(name, value) {
    if (this.has(name)) this.valuesOf(name).push(value);
    else this.set(name, value);
    this.#sorted = undefined;
  }
  set(name, value) {
    this.#fields.set(name.toLowerCase(), { spelled: name, values: [value] });
    this.#sorted = undefined;
  }
  setDefault(name, value) {
    if (!this.has(name)) this.set(name, value);
  }
  delete(name) {
    this.#fields.delete(name.toLowerCase());
    this.#sorted = undefined;
  }

  copy() {
    const copy = new HeaderList();
    for (const [key, { spelled, values }] of this.#fields) copy.#fields.set(key, { spelled, values: [...values] });
    return copy;
  }

  // As they are sent.
  toRecord() {
    return Object.fromEntries(Array.from(this.#fields, ([key, { spelled }]) => [spelled, this.get(key)]));
  }

  // As they are iterated: only cookies that are set stay apart.
  get sorted() {
    const pairsFor = key => (key === "set-cookie" ? this.valuesOf(key) : [this.get(key)]).map(value => [key, value]);
    return (this.#sorted ??= [...this.#fields.keys()].sort().flatMap(pairsFor));
  }
}

let hasList, listOf, headersFor;

function changeable(headers) {
  if (listOf(headers).isFrozen) throw new TypeError("immutable");
  return listOf(headers);
}

// A new list, from another Headers, from pairs or from a record.
function readHeaders(source) {
  if (hasList(source)) return listOf(source).copy();
  if (!isObject(source)) throw invalidType("headers", "pairs of a name and a value, or a record", source);
  const list = new HeaderList();
  for (const entry of source[Symbol.iterator] === undefined ? Object.entries(source) : source) {
    const pair = isObject(entry) ? [...entry] : [];
    if (pair.length !== 2) throw invalidType("headers[]", "a pair of a name and a value", entry);
    list.append(toName(pair[0]), toValue(pair[1]));
  }
  return list;
}

class Headers {
  #list;

  static {
    hasList = value => isObject(value) && #list in value;
    listOf = headers => checkThis(headers, hasList, "Headers").#list;
    headersFor = list => {
      const headers = new Headers();
      headers.#list = list;
      return headers;
    };
  }

  constructor(init = undefined) {
    this.#list = init === undefined ? new HeaderList() : readHeaders(init);
  }

  append(name, value) {
    requireArguments(arguments, "name", "value");
    changeable(this).append(toName(name), toValue(value));
  }
  delete(name) {
    requireArguments(arguments, "name");
    changeable(this).delete(toName(name));
  }
  get(name) {
    requireArguments(arguments, "name");
    return listOf(this).get(toName(name));
  }
  has(name) {
    requireArguments(arguments, "name");
    return listOf(this).has(toName(name));
  }
  set(name, value) {
    requireArguments(arguments, "name", "value");
    changeable(this).set(toName(name), toValue(value));
  }
  getSetCookie() {
    return [...listOf(this).valuesOf("set-cookie")];
  }

  [customInspect](depth, options, inspect) {
    return `Headers ${inspect(listOf(this).toRecord(), { ...options, depth })}`;
  }
}
definePairIteration(Headers, headers => listOf(headers).sorted);
defineInterface(Headers);

module.exports = { HeaderList, Headers, headersFor, isToken, readHeaders };
