// `shift` leaves an array's elements in the middle of their cell, which every other operation must bear.
const { same } = require("./support/check.js");
const weft = require("weft");

const queue = Array.from({ length: 100 }, (_, id) => ({ id }));
for (let id = 100; id < 3000; id++) {
  queue.push({ id });
  same(queue.shift().id, id - 100);
  if (id % 701 === 0) weft.collect();
}
same(queue.length, 100);
queue.unshift({ id: -1 });
queue.shift();
queue.splice(1, 97);
same(
  queue.map(item => item.id),
  [2900, 2998, 2999],
);

const sparse = new Array(40);
sparse[2] = "c";
same(
  [sparse.shift(), sparse.shift(), 0 in sparse, 1 in sparse, sparse.length],
  [undefined, undefined, true, false, 38],
);
sparse[500] = "far";
Object.freeze(sparse);
same(Object.keys(sparse), ["0", "500"]);

const drained = Array.from({ length: 1000 }, (_, index) => index);
let sum = 0;
while (drained.length > 0) sum += drained.shift();
same(sum, 499500);
