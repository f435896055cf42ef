// The binary format, for tests that make their modules as they run. Bytes are nested arrays until a module is complete.
const [I32, I64, F32, F64, V128] = [0x7f, 0x7e, 0x7d, 0x7c, 0x7b];
const SECTIONS = { types: 1, imports: 2, functions: 3, tables: 4, memories: 5, tags: 13, globals: 6, exports: 7,
  elements: 9, code: 10 };

const unsigned = n => (n < 128 ? [n] : [(n & 127) | 128, ...unsigned(n >>> 7)]);
const signed = n => (n >= -64n && n < 64n ? [Number(n & 127n)] : [Number(n & 127n) | 128, ...signed(n >> 7n)]);
const list = items => [unsigned(items.length), items];
const sized = bytes => list(bytes.flat(Infinity));
const name = text => list([...Buffer.from(text)]);
const signature = (parameters, results) => [0x60, list(parameters), list(results)];
const body = (locals, instructions) => sized([list(locals.map(type => [1, type])), instructions, 0x0b]);

function encode(sections) {
  const present = Object.entries(SECTIONS).filter(([title]) => sections[title]);
  const bytes = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, present.map(([title, id]) => [id, sized(list(sections[title]))])];
  return Uint8Array.from(bytes.flat(Infinity));
}

module.exports = { I32, I64, F32, F64, V128, unsigned, signed, list, name, signature, body, encode };
