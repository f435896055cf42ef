// modes: off baseline on quick
// A hole inherits from a prototype that has indices or is a Proxy, whether that came before or after the code was hot.
const read = (list, at) => list[at];
const write = (list, at) => { list[at] = "stored"; return Object.hasOwn(list, at); };
const push = list => [Array.prototype.push.call(list, "pushed"), Object.keys(list).join()];
const total = list => { let text = ""; for (let at = 0; at < list.length; at++) text += `${list[at]} `; return text; };
const gappy = () => { const list = [0, 1, 2]; delete list[1]; return list; };
const USES = [
  list => read(list, 1), list => read(list, 5), list => 1 in list, list => write(list, 1), list => write(list, 3), push, total,
  list => list.map(x => x), list => list.indexOf("inherited"), list => list.includes("inherited"), list => list.slice(1),
  list => [...list], list => Array.of.apply(null, list), list => list.concat([]), list => list.join(),
  list => [list.shift(), Object.keys(list)], list => [list.pop(), list.pop()], list => Object.entries(list.reverse()),
];

function heat() {
  for (let turn = 0; turn < 20000; turn++) {
    const list = [0, 1, 2];
    read(list, turn & 7), write(list, 3), push(list), total(list);
  }
}
const report = (name, make) => console.log(name, JSON.stringify(USES.map(use => use(make()))));

const withIndex = () => ({ __proto__: Array.prototype, 1: "inherited" });
const withSetter = () => ({ __proto__: Array.prototype, get 1() { return "inherited"; }, set 1(_) {}, set 3(_) {} });
const proxy = () => new Proxy(Array.prototype, {
  get: (target, key) => (key === "1" || key === "5" ? "inherited" : target[key]),
  has: (target, key) => key === "1" || key in target,
  set: () => true,
});

function reportAll() {
  report("plain", gappy);
  for (const make of [withIndex, withSetter, proxy]) {
    const prototype = make();
    report(make.name, () => Object.setPrototypeOf(gappy(), prototype));
    report(`${make.name}, further up`, () => Object.setPrototypeOf(gappy(), Object.create(prototype)));
    report(`${make.name}, literal`, () => ({ __proto__: prototype, 0: 0, 2: 2, length: 3 }));
    function Made() {}
    Made.prototype = prototype;
    report(`${make.name}, constructed`, () => Reflect.construct(Array, [3], Made));
    report(`${make.name}, with elements`, () => Reflect.construct(Array, [0, 1, 2], Made));
  }
}
reportAll();
heat();
reportAll();

// From here on, prototypes change while they have heirs.
const middle = Object.create(Array.prototype), heirs = USES.map(() => Object.setPrototypeOf(gappy(), middle));
heat();
Object.setPrototypeOf(middle, proxy());
report("a Proxy above existing heirs", () => heirs.pop());
heat();
Object.prototype[1] = "inherited";
report("an index on Object.prototype", gappy);
delete Object.prototype[1];
report("and deleted", gappy);
