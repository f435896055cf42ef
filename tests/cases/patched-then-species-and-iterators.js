// modes: off baseline on quick gc
// Built-ins skip the steps that nobody has replaced. They must notice a replacement, and its undoing.
const log = [];

function replace(object, key, descriptor) {
  const original = Object.getOwnPropertyDescriptor(object, key);
  Object.defineProperty(object, key, { ...descriptor, configurable: true });
  return () => (original ? Object.defineProperty(object, key, original) : delete object[key]);
}
const spy = (name, f) => ({ value(...values) { log[log.length] = name; return f.apply(this, values); } });
const getter = (name, value) => ({ get() { log[log.length] = name; return value; } });

class OtherArray extends Array {}
class OtherPromise extends Promise {}
const iterator = Object.getPrototypeOf([].values());

function useArrays(list) {
  const [first] = list, [, ...rest] = list;
  for (const x of list) if (x > 0) break;
  const made = [list.map(x => x), list.filter(x => x), list.slice(), list.concat(), [...list], rest];
  return `${first} ${Math.max(...list)} ${made.map(each => each.constructor.name + each.length).join()}`;
}

async function usePromises() {
  const settled = Promise.resolve(1), tick = name => () => { log[log.length] = name; };
  const derived = settled.then(tick("a"));
  derived.then(tick("b")).then(tick("c")).then(tick("d")).then(tick("e"));
  new Promise(resolve => resolve(settled)).then(tick("followed"));
  (async () => settled)().then(tick("returned"));
  await settled;
  tick("awaited")();
  await new Promise(setImmediate);
  return `${derived instanceof OtherPromise} ${Promise.resolve(settled) === settled}`;
}

const ARRAY_CHANGES = [
  [Array, Symbol.species, getter("species", OtherArray)],
  [Array.prototype, "constructor", { value: OtherArray }],
  [Array.prototype, Symbol.iterator, spy("iterator", Array.prototype.keys)],
  [iterator, "next", spy("next", iterator.next)],
  [iterator, "return", spy("return", () => ({}))],
  [Object.getPrototypeOf(iterator), "return", spy("inherited return", () => ({}))],
];
const PROMISE_CHANGES = [
  [Promise.prototype, "then", spy("then", Promise.prototype.then)],
  [Promise.prototype, "constructor", getter("constructor", Promise)],
  [Promise.prototype, "constructor", { value: OtherPromise }],
  [Promise, Symbol.species, getter("species", OtherPromise)],
];

async function main() {
  for (const [use, changes] of [[useArrays, ARRAY_CHANGES], [usePromises, PROMISE_CHANGES]]) {
    for (const change of changes) {
      for (let turn = 0; turn < 12; turn++) await use([1, 2, 3]);
      log.length = 0;
      const undo = replace(...change), result = use([1, 2, 3]);
      if (use === usePromises) await new Promise(setImmediate);
      undo();
      console.log(String(change[1]), await result, log.join());
    }
    log.length = 0;
    console.log("restored", await use([1, 2, 3]), log.join());
  }
}
main();
