// https://xhr.spec.whatwg.org/#interface-formdata
const { File, isBlob } = require("internal/blob");
const { invalidType } = require("internal/errors");
const { definePairIteration, requireArguments } = require("internal/fetch/pairs");
const { customInspect } = require("internal/objects");
const { checkThis, defineInterface, isObject, toUSVString } = require("internal/web_interface");

function toEntry(given) {
  requireArguments(given, "name", "value");
  const [name, value, fileName] = given;
  if (!isBlob(value)) {
    if (fileName !== undefined) throw invalidType("value", "an instance of Blob", value);
    return [toUSVString(name), toUSVString(value)];
  }
  const isFit = value instanceof File && fileName === undefined;
  return [toUSVString(name), isFit ? value : new File([value], fileName === undefined ? "blob" : fileName, value)];
}

// Gives a test of an entry.
function named(given) {
  requireArguments(given, "name");
  const wanted = toUSVString(given[0]);
  return ([name]) => name === wanted;
}

let isFormData, entriesOf;

class FormData {
  #entries = [];

  static {
    isFormData = value => isObject(value) && #entries in value;
    entriesOf = form => checkThis(form, isFormData, "FormData").#entries;
  }

  constructor(form = undefined) {
    if (form !== undefined) throw invalidType("form", "undefined", form);
  }

  append(...given) {
    entriesOf(this).push(toEntry(given));
  }
  delete(...given) {
    const isNamed = named(given);
    this.#entries = entriesOf(this).filter(entry => !isNamed(entry));
  }
  get(...given) {
    return entriesOf(this).find(named(given))?.[1] ?? null;
  }
  getAll(...given) {
    return entriesOf(this)
      .filter(named(given))
      .map(([, value]) => value);
  }
  has(...given) {
    return entriesOf(this).some(named(given));
  }
  set(...given) {
    const entry = toEntry(given);
    const place = entriesOf(this).findIndex(named(entry));
    this.#entries = this.#entries.filter(([name]) => name !== entry[0]);
    this.#entries.splice(place < 0 ? Infinity : place, 0, entry);
  }

  [customInspect](depth, options, inspect) {
    const groups = Array.from(
      Map.groupBy(entriesOf(this), ([name]) => name),
      ([name, entries]) => {
        return [name, entries.length > 1 ? entries.map(([, value]) => value) : entries[0][1]];
      },
    );
    return `FormData ${inspect(Object.fromEntries(groups), { ...options, depth })}`;
  }
}
definePairIteration(FormData, entriesOf);
defineInterface(FormData);

module.exports = { entriesOf, FormData, isFormData };
