// Makes a valid module from a seed. It always ends, since loops are counted and a function calls only earlier ones.
// Its results are the same on every engine, since each NaN that an operator makes is replaced at once.
const { I32, I64, F32, F64, V128, unsigned, signed, list, name, signature, body, encode } = require("./encoding.js");
const { TYPES, range, vector, giving } = require("./operators.js");

const [BLOCK, LOOP, IF, ELSE, TRY, CATCH, THROW, RETHROW, THROW_REF, END, BR, BR_IF, BR_TABLE, RETURN, CALL,
  CALL_INDIRECT, RETURN_CALL, RETURN_CALL_INDIRECT] = range(0x02, 0x13);
const [DELEGATE, CATCH_ALL, DROP, SELECT, TRY_TABLE, EMPTY, EXNREF] = [0x18, 0x19, 0x1a, 0x1b, 0x1f, 0x40, 0x69];
const [GET, SET, TEE, GET_GLOBAL, SET_GLOBAL] = range(0x20, 0x24);
const [EQUAL_ZERO, LESS, ADD, AND, OR, OR64] = [0x45, 0x48, 0x6a, 0x71, 0x72, 0x84];
const STORES = { [I32]: 0x36, [I64]: 0x37, [F32]: 0x38, [F64]: 0x39, [V128]: vector(0x0b) };
const OPERATORS = new Map([undefined, ...TYPES].map(type => [type, giving(type)]));
const INTEGERS = [0n, 1n, -1n, 2n, 7n, 31n, 32n, 63n, 255n, 65535n, 2n ** 31n - 1n, -(2n ** 31n), 2n ** 32n, 2n ** 63n];
const FLOATS = [0, -0, 1, -1, 0.5, -1.5, 2.5, 1e10, 2 ** 31, 2 ** 32, 2 ** 63, 1e-40, 1e300, Infinity, NaN];
const i32 = n => [0x41, signed(BigInt.asIntN(32, BigInt(n)))];

// Functions 1 to 4 of every module, after the import: each replaces a NaN with zero.
const CLEANERS = [
  [F32, [GET, 0, 0x43, 0, 0, 0, 0, GET, 0, GET, 0, 0x5b, SELECT]],
  [F64, [GET, 0, 0x44, Array(8).fill(0), GET, 0, GET, 0, 0x61, SELECT]],
  [V128, [GET, 0, GET, 0, GET, 0, vector(0x41), vector(0x4e)]],
  [V128, [GET, 0, GET, 0, GET, 0, vector(0x47), vector(0x4e)]],
];
const FIRST_GENERATED = 1 + CLEANERS.length;

class Generator {
  constructor(seed) {
    this.state = Math.imul(seed, 0x9e3779b1) | 1;
    this.hasLegacyExceptions = seed % 2 === 0; // V8 refuses a module with both forms.
    this.types = seed % 3 === 0 ? TYPES : TYPES.slice(0, -1); // The quick back end takes no function with vectors.
    this.functions = [];
  }

  below(limit) {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 4) % limit;
  }
  pick(items) { return items[this.below(items.length)]; }
  several(most, make) { return Array.from({ length: this.below(most + 1) }, make); }
  anyType() { return this.pick(this.types); }
  localOf(type) { return this.pick(this.locals.flatMap((each, index) => (each === type ? [index] : []))); }
  values(types, depth) { return types.map(type => this.value(type, depth)); }
  statements(depth) { return this.several(3, () => this.statement(depth)); }

  // A label is the type that a branch to it takes, or null for one that must not be jumped to.
  inside(label, make) {
    this.labels.unshift(label);
    const made = make();
    this.labels.shift();
    return made;
  }

  constant(type) {
    const integer = this.below(3) ? this.pick(INTEGERS) : BigInt(this.below(2 ** 28)) * 0x123456789abn;
    const bytesOf = Kind => [...new Uint8Array(Kind.of(this.pick(FLOATS)).buffer)];
    if (type === I32) return i32(integer);
    if (type === I64) return [0x42, signed(BigInt.asIntN(64, integer))];
    if (type === V128) return [vector(0x0c), range(0, 15).map(() => this.pick([0, 1, 127, 128, 255, this.below(256)]))];
    return type === F32 ? [0x43, bytesOf(Float32Array)] : [0x44, bytesOf(Float64Array)];
  }

  // A few are out of bounds, and a few only until the memory has grown.
  address(depth) { return [this.value(I32, depth), i32(this.below(150) ? 255 : this.pick([-1, 0x1ffff])), AND]; }

  operator(type, depth) {
    const operator = this.pick(OPERATORS.get(type));
    const isRisky = this.below(12) === 0;
    if (!operator.operands.every(each => this.types.includes(each)) || (operator.mayOverflow && !isRisky)) {
      return this.operator(type, depth);
    }
    const operands = this.values(operator.operands, depth);
    if (operator.isAccess) operands[0] = this.address(depth);
    if (operator.divides && !isRisky) operands.push(type === I32 ? [i32(1), OR] : [0x42, 1, OR64]);
    const cleaner = { [F32]: 1, [F64]: 2 }[type] ?? { [F32]: 3, [F64]: 4 }[operator.floats];
    return [operands, operator.bytes, operator.isAccess ? [0, unsigned(this.below(200))] : [],
      operator.lanes ? this.below(operator.lanes) : [], cleaner ? [CALL, cleaner] : []];
  }

  call(index, depth, isTail) {
    const operands = this.values(this.functions[index].parameters, depth);
    if (this.below(3)) return [operands, isTail ? RETURN_CALL : CALL, FIRST_GENERATED + index];
    return [operands, i32(this.below(40) ? index : 99), isTail ? RETURN_CALL_INDIRECT : CALL_INDIRECT,
      FIRST_GENERATED + index, 0];
  }

  value(type, depth) {
    const choice = depth <= 0 ? this.below(5) : this.below(24);
    const next = (wanted = type) => this.value(wanted, depth - 1);
    if (choice < 3) return [GET, this.localOf(type)];
    if (choice === 3) return this.constant(type);
    if (choice === 4) return [GET_GLOBAL, TYPES.indexOf(type)];
    if (choice === 5) return [next(), TEE, this.localOf(type)];
    if (choice === 6) return [next(), next(), next(I32), SELECT];
    if (choice === 7) return [next(I32), IF, type, this.inside(type, () => [next(), ELSE, next()]), END];
    if (choice === 8) return [BLOCK, type, this.inside(type, () => [this.statements(depth - 1), next()]), END];
    if (choice === 9) return [next(), this.statement(depth - 1)]; // Which runs with an operand below it.
    if (choice === 10 && type === I32) return [next(), CALL, 0];
    if (choice === 10 && type === V128) return [next(), next(), vector(0x0d), range(0, 15).map(() => this.below(32))];
    const callee = this.functions.findLastIndex(({ results }) => results[0] === type && this.below(2));
    if (choice === 11 && callee >= 0) {
      return [this.call(callee, depth - 1), this.functions[callee].results.slice(1).map(() => DROP)];
    }
    return this.operator(type, depth - 1);
  }

  loop(depth) {
    const counter = this.locals.length + this.counters++;
    return [i32(0), SET, counter, LOOP, EMPTY, this.inside(null, () => this.statements(depth)),
      GET, counter, i32(1), ADD, TEE, counter, i32(1 + this.below(6)), LESS, BR_IF, 0, END];
  }

  branch(depth) {
    const target = this.below(this.labels.length), label = this.labels[target];
    if (!label) return [];
    const carried = label === EMPTY ? [] : this.value(label, depth);
    if (this.below(3)) return [carried, this.value(I32, depth), BR_IF, target, label === EMPTY ? [] : DROP];
    const alike = this.labels.flatMap((each, index) => (each === label ? [index] : []));
    return [carried, this.value(I32, depth), i32(7), AND,
      BR_TABLE, list(this.several(6, () => this.pick(alike))), target];
  }

  guarded(depth) {
    const work = () => [this.statements(depth), this.value(I32, 1), IF, EMPTY, GET, this.localOf(I32), THROW, 0, END];
    const keep = [SET, this.localOf(I32)];
    if (this.hasLegacyExceptions) {
      const ending = this.pick([[CATCH, 0, keep], [CATCH_ALL], [CATCH, 0, keep, CATCH_ALL, RETHROW, 0], null]);
      const inner = () => [TRY, EMPTY, this.inside(EMPTY, work), ending ? [ending, END] : [DELEGATE, 0]];
      return [TRY, EMPTY, this.inside(EMPTY, inner), CATCH, 0, keep, END];
    }
    const catching = (type, clause, make, after) => [BLOCK, EMPTY, BLOCK, type, TRY_TABLE, EMPTY, 1, clause,
      this.inside(EMPTY, () => this.inside(null, () => this.inside(EMPTY, make))), END, BR, 1, END, after, END];
    return catching(I32, [0, 0, 0], this.below(2) ? work : () => catching(EXNREF, [3, 0], work, THROW_REF), keep);
  }

  leave(depth) {
    const alike = this.functions.findLastIndex(({ results }) => `${results}` === `${this.results}`);
    const way = alike >= 0 ? () => this.call(alike, depth, true) : () => [this.values(this.results, depth), RETURN];
    return [this.value(I32, depth), i32(7), AND, EQUAL_ZERO, IF, EMPTY, this.inside(EMPTY, way), END];
  }

  statement(depth) {
    const type = this.anyType(), inner = depth - 1, choice = depth <= 0 ? 0 : this.below(16);
    const block = () => this.inside(EMPTY, () => this.statements(inner));
    if (choice < 3) return [this.value(type, depth + 1), SET, this.localOf(type)];
    if (choice < 5) return this.operator(undefined, inner);
    if (choice === 5) return [this.value(type, depth), SET_GLOBAL, TYPES.indexOf(type)];
    if (choice === 6) return [this.value(I32, inner), IF, EMPTY, block(), ELSE, block(), END];
    if (choice === 7) return [BLOCK, EMPTY, block(), END];
    if (choice < 10) return this.loop(inner);
    if (choice === 10) return this.branch(inner);
    if (choice === 11) return this.guarded(inner);
    if (choice === 12) return this.leave(inner);
    if (choice === 13) {
      const operation = this.pick([[0xfc, 10, 0, 0], [0xfc, 11, 0]]);
      return this.below(8) ? [range(0, 2).map(() => this.address(inner)), operation] : [i32(1), 0x40, 0, DROP];
    }
    const callee = this.below(this.functions.length + 1), results = this.functions[callee]?.results;
    return results ? [this.call(callee, inner), results.toReversed().map(each => [SET, this.localOf(each)])] : [];
  }

  // It stores its locals before it ends, so that a wrong one shows.
  addFunction(parameters, results) {
    const own = [...this.types, ...this.several(12, () => this.anyType())];
    Object.assign(this, { locals: [...parameters, ...own], results, counters: 0, labels: [null] });
    const work = range(0, 3).map(() => this.statement(3));
    const stores = this.several(4, () => this.below(this.locals.length))
      .map(index => [i32(this.below(400)), GET, index, STORES[this.locals[index]], 0, 0]);
    const instructions = [work, stores, this.values(results, 2)];
    this.functions.push({ parameters, results, code: body([...own, ...Array(this.counters).fill(I32)], instructions) });
  }

  module() {
    for (let left = 2 + this.below(4); left > 0; left--) {
      this.addFunction(this.several(5, () => this.anyType()), this.several(2, () => this.anyType()));
    }
    this.addFunction([I32, F64, I64], [I32]);
    const types = [signature([I32], [I32]), ...CLEANERS.map(([type]) => signature([type], [type])),
      ...this.functions.map(({ parameters, results }) => signature(parameters, results)), signature([I32], [])];
    const last = types.length - 2;
    return encode({
      types,
      imports: [[name("host"), name("step"), 0, 0]],
      functions: range(1, last),
      tables: [[0x70, 0, this.functions.length]],
      memories: [[1, 1, 2]],
      tags: [[0, last + 1]],
      globals: TYPES.map(type => [type, 1, this.constant(type), END]),
      exports: [[name("run"), 0, last], [name("memory"), 2, 0],
        ...range(0, 3).map(index => [name(`g${index}`), 3, index])],
      elements: [[0, i32(0), END, list(range(FIRST_GENERATED, last))]],
      code: [...CLEANERS.map(([, code]) => body([], code)), ...this.functions.map(({ code }) => code)],
    });
  }
}

module.exports = seed => new Generator(seed).module();
