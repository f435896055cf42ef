// Decodes bytes that come in pieces, and holds back the start of a character whose end has not come.
const { allocate } = require("internal/buffer/class");
const { checkView, decode, normalize, toBytes } = require("internal/encodings");
const { invalidThis } = require("internal/errors");
const { defineMembers } = require("internal/objects");

const state = Symbol("state");

const isContinuation = byte => (byte & 0xc0) === 0x80;
const endsWithLeadSurrogate = (bytes, end) => (bytes[end - 1] & 0xfc) === 0xd8;

class Decoding {
  held = allocate(4);
  heldCount = 0;
  neededCount = 0; // The bytes in the whole character, or the whole group of base64.

  constructor(encoding) {
    this.encoding = encoding;
  }

  write(bytes) {
    let start = 0;
    let text = "";
    if (this.heldCount > 0) {
      start = this.#fill(bytes);
      if (this.heldCount < this.neededCount) return "";
      text = this.flush();
    }
    const end = bytes.length - this.#measureTail(bytes, start);
    if (end < bytes.length) this.heldCount = binding.copyBytes(bytes, end, bytes.length, this.held, 0);
    return text + decode(bytes, this.encoding, start, end);
  }

  flush() {
    const count = this.heldCount;
    this.heldCount = this.neededCount = 0;
    return decode(this.held, this.encoding, 0, count);
  }

  // Adds to what is held, and says how many bytes it took.
  #fill(bytes) {
    let taken = 0;
    while (this.heldCount < this.neededCount && taken < bytes.length) {
      if (this.encoding === "utf8" && !isContinuation(bytes[taken])) this.neededCount = this.heldCount;
      else this.held[this.heldCount++] = bytes[taken++];
      if (this.encoding === "utf16le" && this.heldCount === 2 && endsWithLeadSurrogate(this.held, 2)) {
        this.neededCount = 4;
      }
    }
    return taken;
  }

  // Gives the number of bytes at the end that belong to an unfinished character, and sets `neededCount`.
  #measureTail(bytes, start) {
    const count = bytes.length - start;
    switch (this.encoding) {
      case "utf8":
        for (let back = 1; back <= Math.min(count, 3); back++) {
          const byte = bytes[bytes.length - back];
          if (isContinuation(byte)) continue;
          const size = Math.clz32(~byte << 24); // A first byte begins with that many ones.
          return size <= 4 && size > back ? this.#hold(back, size) : 0;
        }
        return 0;
      case "utf16le":
        if (count % 2 === 1) return this.#hold(1, 2);
        return count > 0 && endsWithLeadSurrogate(bytes, bytes.length) ? this.#hold(2, 4) : 0;
      case "base64":
      case "base64url":
        return this.#hold(count % 3, 3);
      default:
        return 0;
    }
  }

  #hold(count, neededCount) {
    this.neededCount = count > 0 ? neededCount : 0;
    return count;
  }
}

function stateOf(decoder) {
  if (!decoder[state]) throw invalidThis("StringDecoder");
  return decoder[state];
}

// This is not a class, because iconv-lite calls it on an object of its own.
function StringDecoder(encoding) {
  this.encoding = normalize(encoding);
  this[state] = new Decoding(this.encoding);
}

defineMembers(StringDecoder.prototype, {
  write(data) {
    if (typeof data === "string") return data;
    const bytes = toBytes(checkView(data, "buf"));
    return stateOf(this).write(bytes);
  },
  end(data) {
    return (data === undefined ? "" : this.write(data)) + stateOf(this).flush();
  },

  // Node does not document these, but packages use them.
  text(data, offset) {
    stateOf(this).flush();
    return this.write(data.slice(offset));
  },
  get lastChar() {
    return this[state]?.held;
  },
  get lastNeed() {
    return this[state] && this[state].neededCount - this[state].heldCount;
  },
  get lastTotal() {
    return this[state]?.neededCount;
  },
});

exports.StringDecoder = StringDecoder;
