// The escape sequences that move a terminal's cursor. Each function takes a stream first, and may take a callback last.
const { checkType, coded, invalidValue, isGiven } = require("internal/errors");

const step = (count, back, forth) => (count < 0 ? `\x1b[${-count}${back}` : count > 0 ? `\x1b[${count}${forth}` : "");

const sequences = {
  clearLine: direction => `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`,
  clearScreenDown: () => "\x1b[0J",
  cursorTo: (x, y) => (typeof y === "number" ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`),
  moveCursor: (dx, dy) => step(dx, "D", "C") + step(dy, "A", "B"),
};

function send(stream, sequence, callback) {
  if (callback !== undefined) checkType(callback, "callback", "function");
  if (isGiven(stream) && sequence !== "") return stream.write(sequence, callback);
  if (callback) process.nextTick(callback, null);
  return true;
}

module.exports = {
  clearLine: (stream, direction, callback) => send(stream, sequences.clearLine(direction), callback),
  clearScreenDown: (stream, callback) => send(stream, sequences.clearScreenDown(), callback),
  moveCursor: (stream, dx, dy, callback) => send(stream, sequences.moveCursor(dx, dy), callback),
  cursorTo(stream, x, y, callback) {
    if (typeof y === "function") [y, callback] = [undefined, y];
    if (Number.isNaN(x)) throw invalidValue("x", x);
    if (Number.isNaN(y)) throw invalidValue("y", y);
    if (isGiven(stream) && typeof x !== "number" && typeof y === "number") {
      throw coded(TypeError, "ERR_INVALID_CURSOR_POS", "Cannot set cursor row without setting its column");
    }
    return send(stream, typeof x === "number" ? sequences.cursorTo(x, y) : "", callback);
  },
};
Object.defineProperty(module.exports, "sequences", { value: sequences }); // Hidden, since the rest is copied whole.
