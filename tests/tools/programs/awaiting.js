// One function works after an `await`, for two different callers.
function work(x) {
  // It counts the clock's steps, so that a long pause or a compilation takes only one.
  for (let step = 0; step < 50; step++)
    for (const start = Date.now(); Date.now() === start; ) globalThis.last = [x++];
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
