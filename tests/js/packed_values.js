// Every kind of value comes out of the heap as it went in, and large arrays keep theirs as they grow and shift.
const { same } = require("./support/check.js");

const edges = [
  0, -0, 0.5, NaN, Infinity, Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER, null, undefined, true, "text", 7n,
  Symbol(),
];
for (let bits = 45; bits <= 49; bits++) edges.push(2 ** bits - 1, 2 ** bits, -(2 ** bits), -(2 ** bits) - 1);

const record = { field: 0 }, list = [0], map = new Map();
let captured = 0;
function passThrough(value) {
  record.field = value;
  list[0] = record.field;
  map.set(1, list[0]);
  captured = map.get(1);
  return captured;
}
for (let round = 0; round < 40; round++) same(edges.every((value) => Object.is(passThrough(value), value)), true);
same(new Set([...edges, ...edges]).size, edges.length - 1);

// No NaN turns into another kind of value.
const floats = new Float64Array(64), words = new BigUint64Array(floats.buffer);
for (let i = 0; i < 64; i++) words[i] = (BigInt(i & 1) << 63n) | (0x7ffn << 52n) | (BigInt(i >> 1) << 47n) | 0x1238n;
function storeFloat(index) {
  record.field = floats[index];
  list[0] = floats[index] * 2;
  return Number.isNaN(record.field) && Number.isNaN(list[0]);
}
for (let i = 0; i < 3000; i++) same(storeFloat(i % 64), true);

// A queue of cells, with a name of its own, that is shifted while it grows.
const queue = [];
let head = 0;
for (let i = 0; i < 6000; i++) {
  queue.push({ id: i }, i + 0.5);
  if (i === 100) queue.label = { text: "kept" };
  if (i % 3 === 0) same([queue.shift().id, queue.shift()], [head, head++ + 0.5]);
}
same([queue.length, queue[0].id, queue.at(-2).id, queue.label.text], [8000, 2000, 5999, "kept"]);
queue.splice(2, 100);
queue.unshift("first");
same([queue[0], queue[1].id, queue[3].id], ["first", 2000, 2051]);

// Each object keeps its own prototype alive, however many there are.
const children = Array.from({ length: 5000 }, (_, id) => Object.create({ id }));
same(children.every((child, id) => child.id === id && Object.getPrototypeOf(child).id === id), true);
