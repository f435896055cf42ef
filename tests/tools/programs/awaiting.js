// One function works after an `await`, for two different callers.
function work(x) {
  for (const start = Date.now(); Date.now() < start + 40; ) globalThis.last = [x++];
}
async function inner() {
  await new Promise(setImmediate);
  work(0);
}
async function first() { await inner(); }
async function second() { await inner(); }
async function main() {
  await first();
  await second();
}
main();
