// Options of scripts and contexts, and how stacks name what they compile.
const vm = require("vm");

function show(name, action) {
  try {
    console.log(name, action());
  } catch (error) {
    console.log(name, "threw", error.code ?? error.name);
  }
}
const firstFrame = error => error.stack.split("\n").find(line => line.startsWith("    at "));

const seen = { log: [] };
const guarded = "try { for (;;); } catch { log.push('catch'); } finally { log.push('finally'); }";
show("no handler runs", () => vm.runInNewContext(guarded, seen, { timeout: 20 }));
const inPromise = "new Promise(() => { for (;;); }).catch(() => log.push('rejected')); for (;;);";
show("nor a promise's", () => vm.runInNewContext(inPromise, seen, { timeout: 20 }));
const inner = () => vm.runInThisContext("for (;;);", { timeout: 1e6 });
show("an outer timeout", () => vm.runInNewContext("try { inner() } catch { log.push(1) }", { inner }, { timeout: 20 }));
show("and then", () => vm.runInThisContext("try { throw 1 } catch { 'catch works' }", { timeout: 1e6 }));
setImmediate(() => console.log(seen.log));

const early = vm.createContext({}, { microtaskMode: "afterEvaluate" });
show("own jobs", () => (vm.runInContext("Promise.resolve(2).then(n => { done = n })", early), early.done));

const strict = vm.createContext({}, { codeGeneration: { strings: false } });
for (const code of ["eval('1')", "Function('')"]) show(code, () => vm.runInContext(code, strict));

const placed = { filename: "page.html", lineOffset: 9, columnOffset: 4 };
show("offsets", () => ["", "\n"].map(before => firstFrame(vm.runInThisContext(`${before}new Error()`, placed))));
show("a function", () => String(vm.compileFunction("return a + b", ["a", "b"])));
show("extensions", () => vm.compileFunction("return a + b", ["a"], { contextExtensions: [{ b: 2 }] })(1));
show("a body that escapes", () => vm.compileFunction("}, function () {", [], { contextExtensions: [{}] }));
show("only a script", () => new vm.Script("return"));
show("its map", () => new vm.Script("1\n//# sourceMappingURL=a.map").sourceMapURL);

const cachedData = new vm.Script("1").createCachedData();
show("cached data", () => ["1", "1 + 1"].map(code => new vm.Script(code, { cachedData }).cachedDataRejected));
vm.runInThisContext("import('fs')").catch(error => console.log(error.code));

function Old() {
  this.frame = firstFrame(new Error()).split(" (")[0];
}
const plain = {};
Old.call(plain);
console.log([new Old().frame, new Old(...[1]).frame, Reflect.construct(Old, []).frame, plain.frame.includes("new")]);
