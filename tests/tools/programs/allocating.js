// The first two lines of the loop take turns, and make cells of one size. The second keeps what it makes.
globalThis.kept = Array(50000).fill(0);
function make(count) {
  for (let i = 1; i <= count; i++) {
    globalThis.last = { a: i, b: i };
    globalThis.kept[i % 50000] = { a: i, b: i };
    if (i % 1000 === 0) globalThis.last = Buffer.alloc(50000);
  }
}
make(200000);
