// Goes through a value as the structured clone algorithm does. It tells objects apart by their internal slots, which a
// script cannot fake or hide. `structuredClone` makes a copy as it goes, and `v8.serialize` writes bytes.
//
// A subclass has a method for each kind of value, which `walk` names, and calls `walk` again for the contents.
const { refusalFor } = require("internal/clone/kinds");

const BOXES = { __proto__: null, boolean: Boolean, number: Number, string: String, bigint: BigInt };

// The name of its class, or "Boxed" or "View".
function kindOf(object) {
  if (binding.boxedType(object) !== "") return binding.boxedType(object) in BOXES ? "Boxed" : "Symbol";
  return ArrayBuffer.isView(object) ? "View" : binding.classOf(object);
}

const unbox = box => BOXES[binding.boxedType(box)].prototype.valueOf.call(box);
const timeOf = date => Date.prototype.getTime.call(date);
const entriesOf = map => Array.from(Map.prototype.entries.call(map));
const membersOf = set => Array.from(Set.prototype.values.call(set));

class Walker {
  #notes = new Map();

  // An object that is met again goes to `repeated`, with its note. Contents may lead back to it, so note it first.
  note(object, note) {
    this.#notes.set(object, note);
    return note;
  }

  refuse(value) {
    throw this.refusal(refusalFor(value));
  }

  walk(value) {
    if (typeof value === "function" || typeof value === "symbol") return this.refuse(value);
    if (typeof value !== "object" || value === null) return this.primitive(value);
    const note = this.#notes.get(value);
    if (note !== undefined) return this.repeated(note);
    switch (kindOf(value)) {
      case "Object":
      case "Arguments":
        return this.object(value);
      case "Array":
        return this.array(value);
      case "Map":
        return this.map(value, entriesOf(value));
      case "Set":
        return this.set(value, membersOf(value));
      case "Date":
        return this.date(value, timeOf(value));
      case "RegExp":
        return this.regExp(value, new RegExp(value));
      case "Boxed":
        return this.boxed(value, unbox(value));
      case "Error":
        return this.error(value);
      case "ArrayBuffer":
        return this.buffer(value);
      case "SharedArrayBuffer":
        return this.sharedBuffer(value);
      case "View":
        return this.view(value);
      case "Lua":
      case "WebAssembly":
        return this.foreign(value);
      default:
        return this.refuse(value);
    }
  }

  // Says how many there were: a getter may delete one that is still to come.
  walkProperties(object, keys, copy) {
    let count = 0;
    for (const key of keys) {
      if (!Object.hasOwn(object, key)) continue;
      const value = object[key];
      this.beginProperty(key);
      this.endProperty(copy, key, this.walk(value));
      count++;
    }
    return count;
  }

  beginProperty() {}
  endProperty() {}
}

module.exports = { Walker };
