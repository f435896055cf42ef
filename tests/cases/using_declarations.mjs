// Resources are disposed of in reverse order, however their scope is left.
const log = [];
const flush = label => console.log(label, log.splice(0).join(" "));
const resource = name => ({ [Symbol.dispose]: () => log.push(name) });
const slow = name => ({ [Symbol.asyncDispose]: () => Promise.resolve().then(() => log.push(name)) });
const failing = message => ({
  [Symbol.dispose]() {
    throw new Error(message);
  },
});

function leaves(way) {
  outer: for (using first = resource("loop"); ; ) {
    for (using each of [resource("a"), null, resource("b")]) {
      using inner = resource("inner");
      if (way === 0) return log.push("return", first, each, inner) && log.splice(-3).length;
      if (way === 1) break outer;
    }
    break;
  }
  return log.push("end");
}
for (let round = 0; round < 300; round++) {
  leaves(round % 3);
  if (round >= 297) flush(`way ${round % 3}:`);
  log.length = 0;
}

function* generator() {
  using held = resource("generator");
  yield held;
}
const [yielded] = generator();
flush(typeof yielded);

async function waits() {
  await using first = slow("slow"), nothing = undefined;
  using second = resource("quick");
  await using third = resource("sync");
  log.push("body");
  return [first, nothing, second, third].length;
}
flush(await waits());

try {
  using first = failing("first"), second = failing("second");
  throw new Error(`body of ${[first, second].length}`);
} catch (error) {
  console.log(error.name, error.error.message, error.suppressed.error.message, error.suppressed.suppressed.message);
}

const stack = new AsyncDisposableStack();
stack.use(slow("used"));
stack.adopt("adopted", value => log.push(value));
{
  await using moved = stack.move();
  moved.defer(() => log.push("deferred"));
}
flush(stack.disposed);
