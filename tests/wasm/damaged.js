// modes: off quick
// A module with a few bytes changed is refused, or links and runs, or traps. `damaged.js FIRST LAST` takes other seeds.
const assert = require("assert");
const vm = require("vm");
const generate = require("./support/generate.js");

const [first = 1, last = 6] = process.argv.slice(2).map(Number);
const CHANGES = 250, MILLISECONDS_FOR_A_LOOP = 50;
const EXPECTED = [WebAssembly.LinkError, WebAssembly.RuntimeError, WebAssembly.Exception, RangeError, TypeError];
const calls = new vm.Script("for (let call = 0; call < 6; call++) run(call, 1.5, 3n)");
let state = first, valid = 0, refused = 0;
const below = limit => ((state = (Math.imul(state, 1664525) + 1013904223) | 0) >>> 8) % limit;

function tryOut(bytes) {
  try {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { host: { step: n => n } });
    globalThis.run = exports.run;
    calls.runInThisContext({ timeout: MILLISECONDS_FOR_A_LOOP });
  } catch (error) {
    if (!EXPECTED.some(kind => error instanceof kind) && error.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
  }
}

for (let seed = first; seed <= last; seed++) {
  const sound = generate(seed);
  for (let change = 0; change < CHANGES; change++) {
    const bytes = sound.slice(0, below(20) ? sound.length : below(sound.length) + 1);
    for (let left = 1 + below(2); left > 0; left--) {
      const at = below(below(4) ? bytes.length : Math.min(bytes.length, 300));
      bytes[at] = [below(256), bytes[at] + 1, bytes[at] - 1, bytes[below(bytes.length)]][below(4)];
    }
    if (WebAssembly.validate(bytes)) {
      valid++;
      tryOut(bytes);
    } else {
      refused++;
      assert.throws(() => new WebAssembly.Module(bytes), WebAssembly.CompileError);
    }
  }
}
assert(valid > refused / 50 && refused > valid, `${valid} were valid, and ${refused} refused`);
