// A module that needs a proposal which weft lacks is refused, by the name of that.
const assert = require("assert");
const { assemble } = require("./support/assemble.js");
const { I32, signature, body, encode } = require("./support/encoding.js");

const withCode = code => encode({ types: [signature([], [])], functions: [0], code: [body([], code)] });
const refuses = (bytes, message) =>
  assert.throws(() => new WebAssembly.Module(bytes), { name: "CompileError", message });

refuses(assemble("(module (memory 1 1 shared))", ["--enable-threads"]), /threads/);
refuses(assemble("(module (memory 1) (func (drop (i32.atomic.load (i32.const 0)))))", ["--enable-threads"]), /threads/);
refuses(assemble("(module (memory i64 1))", ["--enable-memory64"]), /memory64/);
refuses(assemble("(module (memory 1) (memory 1))", ["--enable-multi-memory"]), /multiple memories/);
refuses(assemble("(module (global i32 (i32.add (i32.const 1) (i32.const 2))))", ["--enable-extended-const"]),
  /extended constant/);
refuses(withCode([0x00, 0xfd, 0x80, 0x02]), /relaxed SIMD/);
refuses(withCode([0x00, 0x14, 0]), /typed function references/);
refuses(encode({ types: [[0x5f, 1, I32, 0]] }), /garbage collection/);
refuses(Uint8Array.of(0, 0x61, 0x73, 0x6d, 0x0d, 0, 1, 0), /component/);

refuses(withCode([0x41, 0, 0x42, 0, 0x6a]), /function.* i32.*i64|i64.*i32/);
refuses(Buffer.from("(module)"), /no WebAssembly binary/);
