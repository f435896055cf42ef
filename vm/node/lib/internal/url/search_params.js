// https://url.spec.whatwg.org/#interface-urlsearchparams
const { checkType, coded, invalidThis, missingArguments } = require("internal/errors");
const { customInspect } = require("internal/objects");
const { parseForm, serializeForm } = require("internal/url/form");
const { defineInterface, isObject, toUSVString } = require("internal/web_interface");

// For URL. `onChange` tells it that its query is out of date.
let listOf, link, replaceList;

function listFromPairs(pairs) {
  if (typeof pairs[Symbol.iterator] !== "function")
    throw coded(TypeError, "ERR_ARG_NOT_ITERABLE", "Query pairs must be iterable");
  const list = [];
  for (const entry of pairs) {
    const pair = isObject(entry) && typeof entry[Symbol.iterator] === "function" ? Array.from(entry, toUSVString) : [];
    if (pair.length !== 2)
      throw coded(TypeError, "ERR_INVALID_TUPLE", "Each query pair must be an iterable [name, value] tuple");
    list.push(pair[0], pair[1]);
  }
  return list;
}

// Keys that differ only in lone surrogates become one.
function listFromRecord(record) {
  const keys = Reflect.ownKeys(record).filter(key => Object.prototype.propertyIsEnumerable.call(record, key));
  return [...new Map(keys.map(key => [toUSVString(key), toUSVString(record[key])]))].flat();
}

function indexOf(list, name, value) {
  for (let index = 0; index < list.length; index += 2) {
    if (list[index] === name && (value === undefined || list[index + 1] === value)) return index;
  }
  return -1;
}

// From `start` on.
function removeAll(list, start, name, value) {
  let end = start;
  for (let index = start; index < list.length; index += 2) {
    if (list[index] === name && (value === undefined || list[index + 1] === value)) continue;
    list[end++] = list[index];
    list[end++] = list[index + 1];
  }
  list.length = end;
}

const pairsOf = list => Array.from({ length: list.length / 2 }, (_, index) => list.slice(2 * index, 2 * index + 2));
const optional = value => (value === undefined ? value : toUSVString(value));

function showItems(name, items, isLong) {
  if (items.length === 0) return `${name} {}`;
  return isLong ? `${name} {\n  ${items.join(",\n  ")} }` : `${name} { ${items.join(", ")} }`;
}

class SearchParamsIterator {
  #params;
  #pick;
  #index = 0;

  constructor(params, pick) {
    listOf(params);
    this.#params = params;
    this.#pick = pick;
  }

  next() {
    if (!isObject(this) || !(#params in this)) throw invalidThis("URLSearchParamsIterator");
    const list = listOf(this.#params);
    if (this.#index >= list.length) return { value: undefined, done: true };
    return { value: this.#pick(list[this.#index++], list[this.#index++]), done: false };
  }

  [customInspect](depth, options, inspect) {
    if (!isObject(this) || !(#params in this)) throw invalidThis("URLSearchParamsIterator");
    if (depth < 0) return options.stylize("[Object]", "special");
    const rest = pairsOf(listOf(this.#params).slice(this.#index)).map(pair => this.#pick(...pair));
    const items = rest.length > 0 ? rest.map(item => inspect(item, options)) : [""];
    return showItems(this[Symbol.toStringTag], items, inspect(rest, options).includes("\n"));
  }
}
Object.defineProperty(SearchParamsIterator, "name", { value: "URLSearchParams Iterator" });
defineInterface(SearchParamsIterator);
Object.setPrototypeOf(SearchParamsIterator.prototype, Iterator.prototype);
delete SearchParamsIterator.prototype.constructor;

class URLSearchParams {
  #list; // Names and values by turns.
  #onChange = null;

  constructor(source = undefined) {
    if (isObject(source)) {
      const iterator = source[Symbol.iterator];
      this.#list = iterator === undefined || iterator === null ? listFromRecord(source) : listFromPairs(source);
    } else {
      const text = source === undefined || source === null ? "" : toUSVString(source);
      this.#list = parseForm(text.startsWith("?") ? text.slice(1) : text);
    }
  }

  static {
    listOf = params => {
      if (!isObject(params) || !(#list in params)) throw invalidThis("URLSearchParams");
      return params.#list;
    };
    link = (params, onChange) => (params.#onChange = onChange);
    replaceList = (params, list) => (params.#list = list);
  }

  get size() {
    return listOf(this).length / 2;
  }

  append(name, value) {
    listOf(this);
    if (arguments.length < 2) throw missingArguments("name", "value");
    name = toUSVString(name);
    value = toUSVString(value);
    this.#list.push(name);
    this.#list.push(value);
    this.#onChange?.();
  }
  delete(name, value = undefined) {
    const list = listOf(this);
    if (arguments.length < 1) throw missingArguments("name");
    removeAll(list, 0, toUSVString(name), optional(value));
    this.#onChange?.();
  }
  get(name) {
    const list = listOf(this);
    if (arguments.length < 1) throw missingArguments("name");
    const index = indexOf(list, toUSVString(name));
    return index < 0 ? null : list[index + 1];
  }
  getAll(name) {
    const list = listOf(this);
    if (arguments.length < 1) throw missingArguments("name");
    const wanted = toUSVString(name);
    return list.filter((_, index) => index % 2 === 1 && list[index - 1] === wanted);
  }
  has(name, value = undefined) {
    const list = listOf(this);
    if (arguments.length < 1) throw missingArguments("name");
    return indexOf(list, toUSVString(name), optional(value)) >= 0;
  }
  set(name, value) {
    listOf(this);
    if (arguments.length < 2) throw missingArguments("name", "value");
    const pair = [toUSVString(name), toUSVString(value)];
    const list = this.#list;
    const index = indexOf(list, pair[0]);
    if (index < 0) {
      list.push(pair[0], pair[1]);
    } else {
      list[index + 1] = pair[1];
      removeAll(list, index + 2, pair[0]);
    }
    this.#onChange?.();
  }
  sort() {
    const byName = ([left], [right]) => (left < right ? -1 : left > right ? 1 : 0);
    this.#list = pairsOf(listOf(this)).sort(byName).flat();
    this.#onChange?.();
  }

  entries() {
    return new SearchParamsIterator(this, (name, value) => [name, value]);
  }
  forEach(callback, receiver = undefined) {
    listOf(this);
    checkType(callback, "callback", "function");
    for (let index = 0; index < this.#list.length; index += 2) {
      Reflect.apply(callback, receiver, [this.#list[index + 1], this.#list[index], this]);
    }
  }
  keys() {
    return new SearchParamsIterator(this, name => name);
  }
  values() {
    return new SearchParamsIterator(this, (name, value) => value);
  }
  toString() {
    return serializeForm(listOf(this));
  }

  [customInspect](depth, options, inspect) {
    const pairs = pairsOf(listOf(this));
    if (typeof depth === "number" && depth < 0) return options.stylize("[Object]", "special");
    const show = text => (inspect ?? binding.inspect)(text, options);
    const items = pairs.map(([name, value]) => `${show(name)} => ${show(value)}`);
    return showItems(this.constructor.name, items, binding.displayWidth(items.join(", ")) > options?.breakLength);
  }
}
defineInterface(URLSearchParams);
Object.defineProperty(URLSearchParams.prototype, Symbol.iterator, {
  value: URLSearchParams.prototype.entries,
  writable: true,
  configurable: true,
});

module.exports = { link, listOf, replaceList, URLSearchParams };
