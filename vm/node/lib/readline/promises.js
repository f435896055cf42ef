// `readline` with promises.
const { sequences } = require("internal/cursor");
const { checkInteger, checkType, invalidType } = require("internal/errors");
const { customPromisify } = require("internal/objects");
const { isWritable } = require("internal/stream/status");
const readline = require("readline");

class Interface extends readline.Interface {
  question(query, options) {
    return super.question[customPromisify].call(this, query, options);
  }
}

const checkOffset = (value, name) => checkInteger(value, name, Number.MIN_SAFE_INTEGER);

// Collects movements of the cursor, to write them at once.
class Readline {
  #stream;
  #commitsAtOnce;
  #pending = "";

  constructor(stream, options = undefined) {
    if (!isWritable(stream)) throw invalidType("stream", "an instance of Writable", stream);
    this.#stream = stream;
    this.#commitsAtOnce = checkType(options?.autoCommit ?? false, "options.autoCommit", "boolean");
  }

  #add(sequence) {
    if (!this.#commitsAtOnce) this.#pending += sequence;
    else if (sequence !== "") process.nextTick(() => this.#stream.write(sequence));
    return this;
  }

  cursorTo(x, y = undefined) {
    return this.#add(sequences.cursorTo(checkOffset(x, "x"), y === undefined || y === null ? y : checkOffset(y, "y")));
  }
  moveCursor(dx, dy) {
    return this.#add(dx || dy ? sequences.moveCursor(checkOffset(dx, "dx"), checkOffset(dy, "dy")) : "");
  }
  clearLine(direction) {
    return this.#add(sequences.clearLine(checkInteger(direction, "dir", -1, 1)));
  }
  clearScreenDown() {
    return this.#add(sequences.clearScreenDown());
  }
  commit() {
    const text = this.#pending;
    this.#pending = "";
    return new Promise(resolve => this.#stream.write(text, resolve));
  }
  rollback() {
    this.#pending = "";
    return this;
  }
}

function createInterface(...values) {
  return new Interface(...values);
}

module.exports = { createInterface, Interface, Readline };
