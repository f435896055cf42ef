// Call sites serve the tools that rewrite stacks, such as source-map-support and depd.
const path = require("path"),
  vm = require("vm");
function sites(skip) {
  const saved = Error.prepareStackTrace,
    holder = {};
  Error.prepareStackTrace = (_, list) => list;
  Error.captureStackTrace(holder, skip ?? sites);
  const list = holder.stack;
  Error.prepareStackTrace = saved;
  return list;
}
function check(name, f) {
  try {
    console.log(name, JSON.stringify(f()));
  } catch (e) {
    console.log(name, "threw", e.message);
  }
}
const short = s =>
  String(s)
    .replaceAll(__dirname + path.sep, "")
    .replace(/:\d+\)/g, ")");
check("place", function here() {
  const [s] = sites();
  return [s.getFunctionName(), s.getFileName() === __filename, s.getLineNumber()];
});
check("text", function here() {
  return short(sites()[0]);
});
check("cloned", function here() {
  const [site] = sites(),
    copy = {};
  for (const key of Object.getOwnPropertyNames(Object.getPrototypeOf(site)))
    copy[key] = /^(is|get)/.test(key) ? () => site[key]() : site[key];
  return [
    "getFunctionName",
    "getLineNumber",
    "isNative",
    "isEval",
    "isConstructor",
    "isAsync",
    "isPromiseAll",
    "getEvalOrigin",
    "getPromiseIndex",
  ].map(k => copy[k]());
});
check("methods", () =>
  [
    "getThis",
    "getTypeName",
    "getFunction",
    "getMethodName",
    "isToplevel",
    "getScriptNameOrSourceURL",
    "getPosition",
    "getEnclosingLineNumber",
    "getEnclosingColumnNumber",
  ].filter(k => typeof sites()[0][k] !== "function"),
);
check("through bind and call", function outer() {
  function inner() {
    return sites();
  }
  return inner
    .bind(null)
    .call(null)
    .slice(0, 2)
    .map(s => s.getFunctionName());
});
check("script name", () => {
  const s = vm.runInThisContext("f => f()", { filename: "virtual.js", lineOffset: 10 })(sites)[0];
  return [s.getFileName(), s.getLineNumber()];
});
check("hot and inlined", () => {
  function leaf(i) {
    return i === 299999 ? sites() : null;
  }
  function middle(i) {
    return leaf(i);
  }
  function top() {
    let r;
    for (let i = 0; i < 300000; i++) r = middle(i);
    return r;
  }
  return top()
    .slice(0, 3)
    .map(s => s.getFunctionName() + ":" + s.getLineNumber());
});
check("limit", () => {
  const saved = Error.stackTraceLimit;
  Error.stackTraceLimit = 2;
  const n = sites().length;
  Error.stackTraceLimit = 0;
  const none = new Error("x").stack;
  Error.stackTraceLimit = saved;
  return [n, none];
});
check("skip an absent function", () => sites(function absent() {}).length);
check("hook removed before reading", () => {
  const saved = Error.prepareStackTrace;
  Error.prepareStackTrace = () => "hooked";
  const e = new Error("x"),
    first = e.stack;
  Error.prepareStackTrace = saved;
  return [first, e.stack, new Error("y").stack.split("\n")[0]];
});
check("error inside the hook", () => {
  const saved = Error.prepareStackTrace;
  Error.prepareStackTrace = e => e.message + " " + typeof new Error("inner").stack;
  try {
    return new Error("outer").stack;
  } finally {
    Error.prepareStackTrace = saved;
  }
});
check("heading after a change", () => {
  const e = new Error("old");
  e.message = "new";
  e.name = "Other";
  return e.stack.split("\n")[0];
});
check("subclass", () => {
  class Refusal extends Error {
    get name() {
      return "Refusal";
    }
  }
  return (function maker() {
    return new Refusal("no").stack.split("\n").slice(0, 2).map(short);
  })();
});
check("copied by descriptor", () => {
  const e = new Error("x");
  return Object.create(Error.prototype, Object.getOwnPropertyDescriptors(e)).stack?.split("\n")[0];
});
check("inherited", () => Object.create(new Error("x")).stack?.split("\n")[0]);
check("through a proxy", () => new Proxy(new Error("x"), {}).stack?.split("\n")[0]);
check("frozen", () => Object.freeze(new Error("x")).stack.split("\n")[0]);
check("cloned error", () => structuredClone(new RangeError("x")).stack.split("\n")[0]);
