// The escape sequences that move a terminal's cursor. Each function takes a stream first, and may take a callback last.

const command =
  sequenceFor =>
  (stream, ...values) => {
    const callback = typeof values.at(-1) === "function" ? values.pop() : undefined;
    return stream?.write(sequenceFor(...values), callback) ?? true;
  };
const step = (count, back, forth) => (count ? `\x1b[${Math.abs(count)}${count < 0 ? back : forth}` : "");

module.exports = {
  clearLine: command(direction => `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`),
  clearScreenDown: command(() => "\x1b[0J"),
  cursorTo: command((x, y) => (typeof y === "number" ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`)),
  moveCursor: command((dx, dy) => step(dx, "D", "C") + step(dy, "A", "B")),
};
