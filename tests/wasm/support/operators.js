// Every operator on numbers, vectors and memory, by the type of its result. The engine's validator tells their types.
const { I32, I64, F32, F64, V128, unsigned, signature, body, encode } = require("./encoding.js");

const TYPES = [I32, I64, F32, F64, V128];
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const vector = code => [0xfd, ...unsigned(code)];
const LANES = { 0x15: 16, 0x16: 16, 0x17: 16, 0x18: 8, 0x19: 8, 0x1a: 8, 0x1b: 4, 0x1c: 4, 0x1d: 2, 0x1e: 2, 0x1f: 4,
  0x20: 4, 0x21: 2, 0x22: 2, 0x54: 16, 0x55: 8, 0x56: 4, 0x57: 2, 0x58: 16, 0x59: 8, 0x5a: 4, 0x5b: 2 };
const VECTOR_ACCESSES = [...range(0, 0x0b), ...range(0x54, 0x5d)];
const GIVING_F32_LANES = [0x5e, ...range(0x67, 0x6a), ...range(0xe0, 0xeb)];
const GIVING_F64_LANES = [0x5f, 0x74, 0x75, 0x7a, 0x94, ...range(0xec, 0xf7)];
const DIVISIONS = [...range(0x6d, 0x70), ...range(0x7f, 0x82)];
const TRAPPING_CONVERSIONS = [...range(0xa8, 0xab), ...range(0xae, 0xb1)];

const candidates = [
  ...range(0x28, 0x3e).map(code => ({ bytes: [code], isAccess: true })),
  ...range(0x45, 0xc4).map(code =>
    ({ bytes: [code], divides: DIVISIONS.includes(code), mayOverflow: TRAPPING_CONVERSIONS.includes(code) })),
  ...range(0, 7).map(code => ({ bytes: [0xfc, code] })),
  ...range(0, 0xff).filter(code => code !== 0x0c && code !== 0x0d).map(code => ({
    bytes: vector(code),
    isAccess: VECTOR_ACCESSES.includes(code),
    lanes: LANES[code],
    floats: GIVING_F32_LANES.includes(code) ? F32 : GIVING_F64_LANES.includes(code) ? F64 : undefined,
  })),
];

// After `unreachable` any operands will do, so the two sides can be asked about apart.
function describe(operator) {
  const instruction = [operator.bytes, operator.isAccess ? [0, 0] : [], operator.lanes ? 0 : []];
  const isValid = (parameters, results, before) => WebAssembly.validate(encode({
    types: [signature(parameters, results)], functions: [0], memories: [[0, 1]],
    code: [body([], [before, instruction])],
  }));
  const results = [[], ...TYPES.map(type => [type])].find(types => isValid([], types, 0x00));
  const firsts = operator.isAccess ? [I32] : operator.bytes[0] === 0xfd ? TYPES.toReversed() : TYPES;
  const lists = firsts.flatMap(first => [[first], ...TYPES.map(second => [first, second]), [first, first, first]]);
  const operands = results && lists.find(types => isValid(types, results, types.map((_, index) => [0x20, index])));
  return operands ? [{ ...operator, operands, result: results[0] }] : [];
}

const all = candidates.flatMap(describe);
module.exports = { TYPES, range, vector, count: all.length, giving: type => all.filter(each => each.result === type) };
