// A vm context and its object stay one: through accessors, declarations, deletion and functions that are called later.
const vm = require("vm");
function check(name, object, f) {
  vm.createContext(object);
  try {
    console.log(name, JSON.stringify(f(code => vm.runInContext(code, object), object)));
  } catch (e) {
    console.log(name, "threw", e.name);
  }
}
check("added after creation", {}, (run, o) => ((o.a = 1), run("[a, this.a, globalThis.a]")));
check(
  "declarations",
  {},
  (run, o) => (run("var v = 1; function f() {} let l = 2; g = 3"), [Object.keys(o).sort(), run("l")]),
);
check("var over a value", { a: 1 }, (run, o) => [run("var a; a"), o.a]);
check("var over a constant", Object.defineProperty({}, "a", { value: 4, enumerable: true }), run => [
  run("var a; a"),
  run("a = 5; a"),
]);
check(
  "getter",
  {
    n: 0,
    get next() {
      return ++this.n;
    },
  },
  (run, o) => [run("next"), run("next"), o.n],
);
check(
  "setter",
  {
    seen: [],
    set last(v) {
      this.seen.push(v);
    },
  },
  (run, o) => (run("last = 1; last = 2"), o.seen),
);
check("inherited", Object.create({ a: 1 }), run => run("typeof a"));
check("deleted inside", { a: 1 }, (run, o) => (run("delete a"), "a" in o));
check("own built-ins", {}, run => [
  run("[]") instanceof Array,
  Array.isArray(run("[]")),
  run("typeof require + typeof process"),
]);
check("kept after a throw", {}, (run, o) => {
  try {
    run("a = 1; throw 0");
  } catch {
    /* Expected. */
  }
  return o.a;
});
check("window is the object", {}, (run, o) => ((o.window = o), run("window.lib = 1; typeof lib")));
check("global seen on window", {}, (run, o) => ((o.window = o), run("var lib = 1; window.lib")));
check(
  "callback writes",
  {},
  (run, o) => (
    (o.provide = () => {
      o.given = 7;
    }),
    run("provide(); typeof given")
  ),
);
check("callback reads", {}, (run, o) => ((o.peek = () => o.made), run("made = 8; peek()")));
check("later call writes", { count: 0 }, (run, o) => (run("() => ++count")(), [o.count, run("count")]));
check("later call reads", { mode: "old" }, (run, o) => {
  const f = run("() => mode");
  o.mode = "new";
  return f();
});
check(
  "proxy as the object",
  new Proxy({}, { has: () => true, get: (_, k) => (k === "answer" ? 42 : undefined) }),
  run => run("answer"),
);
