// https://html.spec.whatwg.org/multipage/structured-data.html#dom-structuredclone
const kinds = require("internal/clone/kinds");
const { invalidType, missingArguments } = require("internal/errors");
const { toDictionary } = require("internal/web_interface");

const { defineData, defineHidden, DETACHED, kindOf, refusalFor, VIEWS } = kinds;

const refusal = message => new DOMException(message, "DataCloneError");

function copyBuffer(buffer) {
  if (binding.isDetached(buffer)) throw refusal(DETACHED);
  const copy = new ArrayBuffer(buffer.byteLength, buffer.resizable ? { maxByteLength: buffer.maxByteLength } : {});
  binding.copyBytes(buffer, 0, buffer.byteLength, copy, 0);
  return copy;
}

// The classes of the host's own that can be cloned.
function copyOfHostObject(object) {
  if (object[Symbol.toStringTag] === "DOMException" && object instanceof DOMException) {
    const copy = new DOMException(object.message, object.name);
    defineHidden(copy, "stack", object.stack);
    return copy;
  }
  return kinds.isBlob(object) ? require("internal/blob").cloneBlob(object) : undefined;
}

class Cloner {
  #copies = new Map();

  clone(value) {
    if (typeof value === "function" || typeof value === "symbol") throw refusal(refusalFor(value));
    if (typeof value !== "object" || value === null) return value;
    return this.#copies.get(value) ?? this.#cloneObject(value);
  }

  // A copy is noted before its contents are cloned, since they may lead back to it.
  #note(object, copy) {
    this.#copies.set(object, copy);
    return copy;
  }

  #cloneObject(object) {
    const kind = kindOf(object);
    const hostCopy = (kind === "Object" || kind === "Error") && copyOfHostObject(object);
    if (hostCopy) return this.#note(object, hostCopy);
    switch (kind) {
      case "Object":
      case "Arguments":
        return this.#cloneProperties(object, this.#note(object, {}));
      case "Array":
        return this.#cloneArray(object);
      case "Map": {
        const copy = this.#note(object, new Map());
        for (const [key, value] of kinds.entriesOf(object)) copy.set(this.clone(key), this.clone(value));
        return copy;
      }
      case "Set": {
        const copy = this.#note(object, new Set());
        for (const member of kinds.membersOf(object)) copy.add(this.clone(member));
        return copy;
      }
      case "Error":
        return this.#cloneError(object);
      case "View": {
        const View = VIEWS[binding.classOf(object)];
        const length = binding.followsBuffer(object) ? undefined : object.byteLength / (View.BYTES_PER_ELEMENT ?? 1);
        return this.#note(object, new View(this.clone(object.buffer), object.byteOffset, length));
      }
      case "ArrayBuffer":
        return this.#note(object, copyBuffer(object));
      case "SharedArrayBuffer":
        return object;
      case "Boxed":
        return this.#note(object, Object(kinds.unbox(object)));
      case "Date":
        return this.#note(object, new Date(kinds.timeOf(object)));
      case "RegExp":
        return this.#note(object, new RegExp(object));
      default:
        throw refusal(refusalFor(object));
    }
  }

  // A getter may delete a property that is still to come.
  #cloneProperties(object, copy) {
    for (const key of Object.keys(object)) {
      if (Object.hasOwn(object, key)) defineData(copy, key, this.clone(object[key]));
    }
    return copy;
  }

  #cloneArray(array) {
    const { length } = array;
    const copy = this.#cloneProperties(array, this.#note(array, []));
    copy.length = length;
    return copy;
  }

  #cloneError(error) {
    const { name, message, stack, hasCause, cause } = kinds.describeError(error);
    const copy = this.#note(error, kinds.createError(name));
    defineHidden(copy, "stack", stack);
    if (message !== undefined) defineHidden(copy, "message", message);
    if (hasCause) defineHidden(copy, "cause", this.clone(cause));
    return copy;
  }
}

function toTransferList(transfer) {
  if (transfer === undefined || transfer === null) return [];
  if (typeof transfer !== "object" || typeof transfer[Symbol.iterator] !== "function") {
    throw invalidType("options.transfer", "an iterable", transfer);
  }
  const buffers = new Set();
  for (const buffer of transfer) {
    if (binding.classOf(buffer) !== "ArrayBuffer") throw refusal("Only an ArrayBuffer can be transferred.");
    if (binding.isDetached(buffer)) throw refusal(DETACHED);
    if (buffers.has(buffer)) throw refusal("Transfer list contains duplicate ArrayBuffer");
    buffers.add(buffer);
  }
  return buffers;
}

exports.structuredClone = function structuredClone(value, options = undefined) {
  if (arguments.length === 0) throw missingArguments("value");
  const transferred = toTransferList(toDictionary(options, "options").transfer);
  const copy = new Cloner().clone(value);
  for (const buffer of transferred) buffer.transfer(0);
  return copy;
};
