// Runs generated modules, and prints a digest of all that each did. `generated.js FIRST LAST` takes other seeds.
const generate = require("./support/generate.js");

const [first = 1, last = 24] = process.argv.slice(2).map(Number);
const CALLS = 40, WORDS_IN_USE = 192;

for (let seed = first; seed <= last; seed++) {
  let digest = 0, traps = 0;
  const note = number => (digest = (Math.imul(digest, 31) + number) | 0);
  const noteText = text => [...text].forEach(letter => note(letter.charCodeAt(0)));
  const { run, memory, ...globals } = new WebAssembly.Instance(new WebAssembly.Module(generate(seed)),
    { host: { step: note } }).exports;
  for (let call = 0; call < CALLS; call++) {
    try {
      note(run(call * call - 9, call / 4 - 3, BigInt(call) ** 13n));
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      traps++;
    }
    noteText(Object.values(globals).map(global => global.value).join());
    new Int32Array(memory.buffer, 0, WORDS_IN_USE).forEach(note);
  }
  console.log(`${seed}: ${digest}, ${traps} traps, ${memory.buffer.byteLength} bytes`);
}
