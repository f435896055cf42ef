// A message is a value in the format of `v8.serialize`, with the buffers and ports that travel beside it. Each of those
// is named in the bytes by its place in its list.
const { Deserializer } = require("internal/clone/deserializer");
const { TAGS, VERSION } = require("internal/clone/format");
const { BORROWED, DETACHED } = require("internal/clone/kinds");
const { Writer } = require("internal/clone/writer");
const { coded } = require("internal/errors");
const hostObjects = require("internal/clone/host_objects");
const { isObject } = require("internal/web_interface");

const endpoints = new WeakMap(); // Of each MessagePort.
const untransferable = new WeakSet();

const refusal = message => new DOMException(message, "DataCloneError");
const files = () => require("internal/fs/file_handle");
const isFile = object => object?.constructor?.name === "FileHandle" && object instanceof files().FileHandle;

const STREAM_TAGS = new Set(["ReadableStream", "WritableStream", "TransformStream"]);
const streams = () => require("internal/webstreams/transfer");
const sidesOf = object => (STREAM_TAGS.has(object?.[Symbol.toStringTag]) ? streams().sidesOf(object) : undefined);

function kindOf(item) {
  if (endpoints.has(item)) return "MessagePort";
  return isFile(item) ? "FileHandle" : sidesOf(item) ? "stream" : binding.classOf(item);
}

// It is its own serializer.
class MessageWriter extends Writer {
  buffers = [];
  ports = [];
  files = [];
  streams = [];
  sides = []; // Of the streams that were written. Each travels as a port, after the program's own.
  #tables;

  refusal(message) {
    return refusal(message);
  }

  transfer(item, sender) {
    if (untransferable.has(item)) return;
    const kind = kindOf(item);
    const lists = { ArrayBuffer: this.buffers, MessagePort: this.ports, FileHandle: this.files, stream: this.streams };
    const list = Object.hasOwn(lists, kind) && lists[kind];
    if (!list) throw coded(TypeError, "ERR_INVALID_TRANSFER_OBJECT", "Found invalid object in transferList");
    if (endpoints.get(item) === sender) throw refusal("Transfer list contains source port");
    if (this.transferIds.has(item)) throw refusal(`Transfer list contains duplicate ${kind}`);
    this.transferIds.set(item, list.push(item) - 1);
  }

  // A getter may have taken one away while the value was written.
  checkTransfers() {
    if (this.buffers.some(buffer => binding.isDetached(buffer))) throw refusal(DETACHED);
    if (this.buffers.some(buffer => binding.isBorrowed(buffer))) throw refusal(BORROWED);
    if (this.files.some(file => files().isInUse(file)))
      throw refusal("The FileHandle cannot be transferred while in use");
    const sides = this.streams.flatMap(sidesOf).filter(Boolean);
    if (sides.some(side => side.locked) || new Set(sides).size < sides.length) {
      throw refusal("Cannot transfer a locked stream");
    }
    if (this.ports.some(port => endpoints.get(port).isClosed)) {
      throw refusal("MessagePort in transfer list is already detached");
    }
  }

  object(object) {
    const sides = sidesOf(object);
    const canOnlyMove = endpoints.has(object) || isFile(object) || sides;
    if (!canOnlyMove) return this.#copyHostObject(object) || super.object(object);
    if (!this.transferIds.has(object)) {
      const message = "Object that needs transfer was found in message but not listed in transferList";
      throw coded(TypeError, "ERR_MISSING_TRANSFERABLE_IN_TRANSFER_LIST", message);
    }
    if (sides) {
      const places = sides.map(side => side && this.ports.length + this.sides.push(side) - 1);
      return this.#writeHostObject(object, ["stream", places]);
    }
    return this.#writeHostObject(object, isFile(object) ? ["FileHandle", object.fd] : this.transferIds.get(object));
  }

  error(error) {
    return this.#copyHostObject(error) || super.error(error);
  }

  #copyHostObject(object) {
    const description = hostObjects.describe(object);
    if (description) this.#writeHostObject(object, description);
    return description !== undefined;
  }

  #writeHostObject(object, description) {
    this.number(object);
    this.writeByte(TAGS.hostObject);
    this.walk(description);
  }

  sharedBuffer(buffer) {
    this.number(buffer);
    this.writeByte(TAGS.sharedBuffer);
    this.writeVarint(this.buffers.push(buffer) - 1);
  }

  // Lua has nothing else to send, so a table goes as a copy.
  foreign(object) {
    if (binding.classOf(object) !== "Lua") return this.#copyHostObject(object) || this.refuse(object);
    this.#tables ??= new Map();
    const copy = this.#tables.getOrInsertComputed(object, binding.load("", "weft", undefined).copy);
    return binding.classOf(copy) === "Lua" ? this.refuse(object) : this.walk(copy);
  }
}

class MessageReader extends Deserializer {
  ports;
  streamPortCount = 0;

  _readHostObject() {
    const description = this.readValue();
    if (typeof description === "number") return this.ports[description];
    const [tag, data] = description;
    if (tag === "stream") {
      this.streamPortCount += data.filter(place => place !== null).length;
      return streams().standIn(...data.map(place => this.ports[place]));
    }
    return tag === "FileHandle" ? new (files().FileHandle)(data) : hostObjects.revive(description);
  }
}

// Nothing is transferred unless all of it can be.
function send(sender, value, transfers) {
  const writer = new MessageWriter();
  for (const item of transfers) writer.transfer(item, sender);
  writer.checkTransfers();
  writer.writeByte(TAGS.header);
  writer.writeByte(VERSION);
  writer.walk(value);
  writer.checkTransfers();
  for (const file of writer.files) files().giveUp(file);
  const ports = [...writer.ports, ...writer.sides.map(side => streams().giveAway(side))];
  const ids = ports.map(port => endpoints.get(port).giveUp());
  if (binding.postMessage(sender.id, writer.written(), writer.buffers, ids)) {
    process.emitWarning("The target port was posted to itself, and the communication channel was lost");
  }
}

// Leaves in `ports` only those that the program sent.
function read(bytes, buffers, ports) {
  const reader = new MessageReader(bytes);
  reader.ports = ports;
  buffers.forEach((buffer, index) => reader.transferArrayBuffer(index, buffer));
  reader.readHeader();
  const value = reader.readValue();
  ports.length -= reader.streamPortCount;
  return value;
}

module.exports = {
  endpoints,
  read,
  send,
  isMarkedAsUntransferable: value => untransferable.has(value),
  markAsUntransferable: value => void (isObject(value) && untransferable.add(value)),
};
