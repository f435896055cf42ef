// Prints the bytes that an object with two fields takes, and those of a number in an array that has grown by `push`.
const weft = require("weft");
const COUNT = 3_000_000;
const kept = [];

function bytesEach(fill) {
  weft.collect();
  const before = process.memoryUsage().heapUsed;
  kept.push(fill());
  weft.collect();
  return (process.memoryUsage().heapUsed - before) / COUNT;
}

const pair = bytesEach(() => {
  let last = null;
  for (let i = 0; i < COUNT; i++) last = { value: i, next: last };
  return last;
});
const number = bytesEach(() => {
  const list = [];
  for (let i = 0; i < COUNT; i++) list.push(i + 0.5);
  return list;
});
console.log(pair, number);
