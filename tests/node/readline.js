const readline = require("readline");
const { PassThrough } = require("stream");

process.env.TERM = "xterm";

const keys = new PassThrough();
readline.emitKeypressEvents(keys);
keys.on("keypress", (text, { name, ctrl, meta, shift, code }) => console.log([text, name, ctrl, meta, shift, code]));
keys.write("aZ é\r\x7f\x03\x1b[A\x1b[1;5C\x1b[3~\x1bOP\x1bb\x1b[Z");

const input = new PassThrough();
const lines = readline.createInterface({ input, output: new PassThrough(), terminal: true });
lines.on("line", line => console.log("line", line)).on("close", () => console.log("closed", lines.history));
(async () => {
  lines.question("name? ", answer => console.log("answer", answer));
  for (const key of [
    ..."ab",
    "\x1b[D",
    "日",
    "\r",
    ..."x yz",
    "\x17",
    "\x01",
    "w",
    "\r",
    "\x1b[A",
    "\x1b[A",
    "\x7f",
    "\r",
    "\x04",
  ]) {
    await new Promise(setImmediate);
    if (key === "\r") console.log(lines.cursor, lines.getCursorPos());
    input.write(key);
  }
})();
