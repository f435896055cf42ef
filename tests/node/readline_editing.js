// Editing, history and completion on a terminal, and lines that are cut across chunks.
const readline = require("readline");
const { PassThrough, Readable } = require("stream");

process.env.TERM = "xterm";
const WORDS = ["connect", "constant", "quit"];
const completer = line => [WORDS.filter(word => word.startsWith(line)), line];

const input = new PassThrough();
const output = Object.assign(new PassThrough({ encoding: "utf8" }), { columns: 40 });
const editor = readline.createInterface({
  input,
  output,
  terminal: true,
  completer,
  historySize: 3,
  crlfDelay: Infinity,
});
editor.on("line", line => console.log(JSON.stringify(line)));

async function type(...chunks) {
  for (const chunk of chunks) {
    input.write(chunk);
    await new Promise(setImmediate);
  }
}

(async () => {
  await type("q", "\t", "\r", "c", "\t");
  output.read();
  await type("\t");
  console.log(JSON.stringify(output.read()));
  await type("\x15", "one two\x1bb\x0b\x01", "\x19", " ", "\r");
  await type("q\x1b", "[A\r\n", "漢字\x1b[Dx");
  console.log(editor.getCursorPos(), editor.history);
  await type("\n");
  editor.close();

  const chunks = ["a\r", "\nb", Buffer.from([0xc3]), Buffer.from([0xa9, 13]), "c"];
  const lines = [];
  for await (const line of readline.createInterface({ input: Readable.from(chunks), crlfDelay: Infinity }))
    lines.push(line);
  console.log(lines);

  const asker = require("readline/promises").createInterface({ input: new PassThrough() });
  const controller = new AbortController();
  const answer = asker.question("?", { signal: controller.signal });
  controller.abort();
  console.log(await answer.catch(error => error.code));
})();
