// https://html.spec.whatwg.org/multipage/structured-data.html#dom-structuredclone
const hostObjects = require("internal/clone/host_objects");
const kinds = require("internal/clone/kinds");
const { Walker } = require("internal/clone/walker");
const { invalidType, missingArguments } = require("internal/errors");
const { toDictionary } = require("internal/web_interface");

const { BORROWED, defineData, defineHidden, DETACHED, VIEWS } = kinds;

const refusal = message => new DOMException(message, "DataCloneError");

function copyBuffer(buffer) {
  if (binding.isDetached(buffer)) throw refusal(DETACHED);
  const copy = new ArrayBuffer(buffer.byteLength, buffer.resizable ? { maxByteLength: buffer.maxByteLength } : {});
  binding.copyBytes(buffer, 0, buffer.byteLength, copy, 0);
  return copy;
}

function copyOfHostObject(object) {
  const description = hostObjects.describe(object);
  return description && hostObjects.revive(description);
}

// An object's note is its copy.
class Cloner extends Walker {
  refusal(message) {
    return refusal(message);
  }

  primitive(value) {
    return value;
  }

  repeated(copy) {
    return copy;
  }

  object(object) {
    const hostCopy = copyOfHostObject(object);
    const copy = this.note(object, hostCopy ?? {});
    if (!hostCopy) this.walkProperties(object, Object.keys(object), copy);
    return copy;
  }

  endProperty(copy, key, value) {
    defineData(copy, key, value);
  }

  array(array) {
    const { length } = array;
    const copy = this.note(array, []);
    this.walkProperties(array, Object.keys(array), copy);
    copy.length = length;
    return copy;
  }

  map(map, entries) {
    const copy = this.note(map, new Map());
    for (const [key, value] of entries) copy.set(this.walk(key), this.walk(value));
    return copy;
  }

  set(set, members) {
    const copy = this.note(set, new Set());
    for (const member of members) copy.add(this.walk(member));
    return copy;
  }

  date(date, time) {
    return this.note(date, new Date(time));
  }

  regExp(regExp, copy) {
    return this.note(regExp, copy);
  }

  boxed(box, primitive) {
    return this.note(box, Object(primitive));
  }

  error(error) {
    const hostCopy = copyOfHostObject(error);
    if (hostCopy) return this.note(error, hostCopy);
    const { name, message, stack, hasCause, cause } = kinds.describeError(error);
    const copy = this.note(error, kinds.createError(name));
    defineHidden(copy, "stack", stack);
    if (message !== undefined) defineHidden(copy, "message", message);
    if (hasCause) defineHidden(copy, "cause", this.walk(cause));
    return copy;
  }

  buffer(buffer) {
    return this.note(buffer, copyBuffer(buffer));
  }

  sharedBuffer(buffer) {
    return buffer;
  }

  view(view) {
    const View = VIEWS[binding.classOf(view)];
    const length = binding.followsBuffer(view) ? undefined : view.byteLength / (View.BYTES_PER_ELEMENT ?? 1);
    return this.note(view, new View(this.walk(view.buffer), view.byteOffset, length));
  }

  foreign(object) {
    const copy = binding.classOf(object) === "WebAssembly" && copyOfHostObject(object);
    return copy ? this.note(object, copy) : this.refuse(object);
  }
}

function toTransferList(transfer) {
  if (transfer === undefined || transfer === null) return [];
  if (typeof transfer !== "object" || typeof transfer[Symbol.iterator] !== "function") {
    throw invalidType("options.transfer", "an iterable", transfer);
  }
  return [...transfer];
}

function checkBuffers(transferred) {
  const buffers = new Set();
  for (const buffer of transferred) {
    if (binding.isDetached(buffer)) throw refusal(DETACHED);
    if (binding.isBorrowed(buffer)) throw refusal(BORROWED);
    if (buffers.has(buffer)) throw refusal("Transfer list contains duplicate ArrayBuffer");
    buffers.add(buffer);
  }
}

// Only a message can move a port, a file or a stream.
function cloneByMessage(value, transferred) {
  const { MessageChannel, receiveMessageOnPort } = require("internal/threads/port");
  const { port1, port2 } = new MessageChannel();
  try {
    port1.postMessage(value, transferred);
    return receiveMessageOnPort(port2).message;
  } catch (error) {
    throw error?.code === "ERR_INVALID_TRANSFER_OBJECT" ? refusal(error.message) : error;
  } finally {
    port1.close();
    port2.close();
  }
}

exports.structuredClone = function structuredClone(value, options = undefined) {
  if (arguments.length === 0) throw missingArguments("value");
  const transferred = toTransferList(toDictionary(options, "options").transfer);
  if (transferred.some(item => binding.classOf(item) !== "ArrayBuffer")) return cloneByMessage(value, transferred);
  checkBuffers(transferred);
  const copy = new Cloner().walk(value);
  for (const buffer of transferred) buffer.transfer(0);
  return copy;
};
