const readline = require("readline");
const { Readable } = require("stream");

const chunk = Buffer.from(Array.from({ length: 1000 }, (_, index) => `${index},some text,${index * 7919}\n`).join(""));
const open = () => readline.createInterface({ input: Readable.from(Array(1500).fill(chunk)), crlfDelay: Infinity });

async function main() {
  let length = 0;
  for await (const line of open()) length += line.length;
  open()
    .on("line", line => (length += line.length))
    .on("close", () => console.log(length));
}
main();
