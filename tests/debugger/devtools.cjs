// The Chrome DevTools protocol, through a real client.
const assert = require("assert");
const { once } = require("events");
const http = require("http");
const net = require("net");
const nodeTest = require("node:test");
const { Program, reader } = require("./devtools_client.cjs");

const test = (name, body) => nodeTest(name, { timeout: 60000 }, body);
const { deepStrictEqual: same, match, rejects } = assert;

const SHOP = {
  "main.js": `const rules = require("./rules.lua"); // @first
const unused = "kept";
class Cart {
  items = [{ name: "tea", price: 3 }, { name: "pot", price: 20 }];
  get size() { return this.items.length; }
  total() {
    let sum = 0; // @sum
    for (const item of this.items) {
      const price = rules.price(item); // @call
      sum += price; // @add
    }
    return sum; // @result
  }
}
console.log("total", new Cart().total(), { paid: false }); // @print
`,
  "rules.lua": `local rate = 2
local M = {}
function M.price(item)
  local due = item.price * rate -- @due
  local notes = {10, 20, kind = "plain"}
  return due -- @return
end
return M
`,
};

const IDLE = {
  "idle.js": "globalThis.state = { turns: 0 };\n" +
    "process.stdin.on('data', () => {\n  state.turns++; // @turn\n});\nconsole.log('ready');",
};

async function idle(context) {
  const program = await new Program(context, IDLE).start(["--inspect=0", "idle.js"]);
  await program.printed("stdout", /ready/);
  await program.connect();
  return program;
}

async function get(port, path, headers = {}) {
  const request = http.get({ host: "127.0.0.1", port, path, headers, agent: false });
  const [response, socket] = await Promise.race([once(request, "response"), once(request, "upgrade")]);
  if (socket) socket.destroy();
  else response.resume();
  return response.statusCode;
}

test("it waits, stops at the first statement, and has the sources", async (context) => {
  const program = new Program(context, SHOP);
  const { Debugger, Runtime } = await program.launch();
  same((await Runtime.evaluate({ expression: "process.pid" })).result.value, program.child.pid);
  same((await program.go("Runtime.runIfWaitingForDebugger")).reason, "Break on start");
  program.assertAt("first");
  const { scriptId } = program.frame.location;
  same((await Debugger.getScriptSource({ scriptId })).scriptSource, SHOP["main.js"]);
  const { locations } = await Debugger.getPossibleBreakpoints(
    { start: { scriptId, lineNumber: 6 }, end: { scriptId, lineNumber: 11, columnNumber: 0 } });
  same(locations.map((each) => [each.lineNumber, each.columnNumber]), [[6, 4], [7, 4], [8, 6], [9, 6]]);
  await program.go("Debugger.continueToLocation", { location: locations[3] });
  program.assertAt("add");
  await Debugger.resume();
  await program.event("Runtime.executionContextDestroyed");
  await program.printed("stderr", /Waiting for the debugger to disconnect/);
  same(await program.leave(), "total 46 { paid: false }\n");
});

test("frames, scopes and values of both languages", async (context) => {
  const program = new Program(context, SHOP);
  const { Debugger } = await program.launch();
  await program.runTo("return");
  program.assertAt("return", (await program.event("Debugger.breakpointResolved")).location);
  same(program.pause.callFrames.map((frame) => frame.functionName), ["M.price", "Cart.total", "(top level)"]);
  const locals = await program.scope("local");
  same([locals.due.value, locals.item.className, locals.notes.className], [6, "Object", "table"]);
  same(Object.entries(await program.properties(locals.notes)).map(([name, { value }]) => [name, value]),
    [["1", 10], ["2", 20], ["kind", "plain"]]);
  same((await program.scope("closure")).rate.value, 2);
  same((await program.evaluate("_VERSION .. #notes")).value, "Lua 5.42");
  same((await program.evaluate("missing")).description, "nil");
  match((await program.evaluate("missing.field")).description, /attempt to index/);

  const caller = program.pause.callFrames[1];
  same((await program.evaluate("unused + item.name", caller)).value, "kepttea");
  const { items } = await program.properties(caller.this);
  same([items.subtype, items.description, (await program.properties(items)).length.value], ["array", "Array(2)", 2]);
  same((await program.properties(caller.this, { accessorPropertiesOnly: true })).size.get.type, "function");
  const price = await program.properties(await program.evaluate("M.price"));
  program.assertAt("due", { ...price["[[FunctionLocation]]"].value, lineNumber: program.place("due").lineNumber });

  const { callFrameId } = program.frame;
  await Debugger.setVariableValue({ callFrameId, scopeNumber: 0, variableName: "due", newValue: { value: 60 } });
  same(await program.leave(), "total 100 { paid: false }\n");
});

test("steps cross the border, and a frame restarts", async (context) => {
  const program = new Program(context, SHOP);
  const { Debugger } = await program.launch();
  await program.runTo("call");
  await Debugger.setBreakpointsActive({ active: false });
  for (const [method, mark] of [["stepInto", "due"], ["stepOut", "call"], ["stepOver", "add"]]) {
    await program.go(`Debugger.${method}`);
    program.assertAt(mark);
    if (method === "stepOut") same(program.frame.returnValue.value, 6);
  }
  await program.go("Debugger.restartFrame", { callFrameId: program.frame.callFrameId, mode: "StepInto" });
  program.assertAt("sum");
  await Debugger.resume();
  await program.event("Runtime.executionContextDestroyed");
});

test("patterns, conditions and log points", async (context) => {
  const program = new Program(context, SHOP);
  const { Debugger } = await program.launch();
  const trailer = "\n\n//# sourceURL=debugger://breakpoint";
  const { breakpointId } = await Debugger.setBreakpointByUrl({ urlRegex: "[rR]ules\\.lua($|\\?)",
    lineNumber: program.place("return").lineNumber, condition: `item.name ~= "tea"${trailer}` });
  await Debugger.setBreakpointByUrl({ ...program.place("due"),
    condition: `/** DEVTOOLS_LOGPOINT */ console.log("a, b", math.max(item.price, 5))${trailer}` });
  const removed = await Debugger.setBreakpointByUrl(program.place("add"));
  await Debugger.removeBreakpoint(removed);
  await program.go("Runtime.runIfWaitingForDebugger");
  same((await program.go("Debugger.resume")).hitBreakpoints, [breakpointId]);
  same((await program.evaluate("due")).value, 40);
  for (const text of ["a, b 5", "a, b 20"]) same((await program.event("Runtime.consoleAPICalled")).args[0].value, text);
});

test("a generated file shows as its original", async (context) => {
  const original =
    "// A comment that the generator drops.\n\nconst answer: number = 42;\nconsole.log(answer); // @show\n";
  const map = { version: 3, sources: ["src/a.ts"], names: [], mappings: "AAEA;AACA" };
  const program = new Program(context, {
    "a.js": "const answer = 42;\nconsole.log(answer);\n//# sourceMappingURL=a.js.map\n",
    "a.js.map": JSON.stringify(map), "src/a.ts": original });
  const { Debugger } = await program.launch();
  await program.runTo("show");
  same((await Debugger.getScriptSource(program.frame.location)).scriptSource, original);
  same([...program.scripts.values()].filter((script) => script.sourceMapURL), []);
});

test("a step passes through the scripts that are ignored", async (context) => {
  const program = new Program(context, {
    "main.js": "const apply = require('lib');\napply(() => { // @call\n  return 1; // @back\n});",
    "node_modules/lib/index.js": "module.exports = (action) => {\n  return action();\n};" });
  const { Debugger } = await program.launch();
  await Debugger.setBlackboxPatterns({ patterns: ["/node_modules/|^node:"] });
  await program.go("Runtime.runIfWaitingForDebugger");
  await program.go("Debugger.stepOver");
  program.assertAt("call");
  await program.go("Debugger.stepInto");
  program.assertAt("back");
});

test("exceptions, and who awaits", async (context) => {
  const program = new Program(context, { "main.js": `async function inner() {
  await null;
  try { JSON.parse("{"); } catch {} // @caught
  throw new RangeError("too far"); // @throw
}
async function outer() {
  await inner(); // @await
}
outer();` });
  const { Debugger } = await program.launch();
  await Debugger.setAsyncCallStackDepth({ maxDepth: 32 });
  await Debugger.setPauseOnExceptions({ state: "all" });
  await program.go("Runtime.runIfWaitingForDebugger");
  same((await program.go("Debugger.resume")).data.uncaught, false);
  program.assertAt("caught");
  const { reason, data, asyncStackTrace } = await program.go("Debugger.resume");
  program.assertAt("throw");
  same([reason, data.className, data.subtype, data.uncaught], ["exception", "RangeError", "error", true]);
  same(asyncStackTrace.callFrames[0].functionName, "outer");
  program.assertAt("await", asyncStackTrace.callFrames[0]);
});

test("the console of a program that is running", async (context) => {
  const program = await idle(context);
  const { Runtime } = program.client;
  const value = async (expression, options) =>
    (await Runtime.evaluate({ expression, returnByValue: true, ...options })).result.value;
  await value("const os = require('os'); let count = 1");
  same(await value("({ list: [++count, null, 'é😀'], eol: os.EOL, gone: undefined })"),
    { list: [2, null, "é😀"], eol: "\n" });
  same(await value("typeof globalThis['req' + 'uire']"), "undefined");
  same(await value("await new Promise((resolve) => setTimeout(resolve, 5, count))", { replMode: true }), 2);
  const waiting = value("new Promise((resolve) => (globalThis.release = resolve))", { awaitPromise: true });
  await value("release('released')");
  same(await waiting, "released");
  const failed = await Runtime.evaluate({ expression: "Promise.reject(new TypeError('no'))", awaitPromise: true });
  same(failed.exceptionDetails.exception.className, "TypeError");
  await rejects(value("state.self = state"), /cycle/);

  same(await value("state.turns", { throwOnSideEffect: true }), 0);
  assert((await Runtime.evaluate({ expression: "state.turns++", throwOnSideEffect: true })).exceptionDetails);
  const { objectId } = (await Runtime.evaluate({ expression: "({ base: 10 })", objectGroup: "mine" })).result;
  await program.client.HeapProfiler.collectGarbage();
  const called = await Runtime.callFunctionOn({ objectId, returnByValue: true,
    functionDeclaration: "function (a, b, c, d) { return [this.base + a.n, b === this, String(c), d, state.turns]; }",
    arguments: [{ value: { n: 5 } }, { objectId }, { unserializableValue: "-Infinity" }, { value: "ü" }] });
  same(called.result.value, [15, true, "-Infinity", "ü", 0]);
  await Runtime.releaseObjectGroup({ objectGroup: "mine" });
  await rejects(Runtime.getProperties({ objectId }), /released/);
});

test("what both languages print", async (context) => {
  const program = new Program(context, {
    "main.lua": "print('100%s', {size = 1}) -- @lua\nrequire('js:./other.js')",
    "other.js": "console.warn('%d', [1, 'a'], 2n); // @js" });
  const { Runtime } = await program.launch();
  same((await Runtime.evaluate({ expression: "7 // 2 .. _VERSION" })).result.value, "3Lua 5.4");
  await rejects(Runtime.callFunctionOn({ functionDeclaration: "() => 1", executionContextId: 1 }), /not loaded/);
  await program.go("Runtime.runIfWaitingForDebugger");
  await program.client.Debugger.resume();
  const first = await program.event("Runtime.consoleAPICalled");
  const second = await program.event("Runtime.consoleAPICalled");
  same([first.type, first.args[0].value, first.args[1].preview.properties],
    ["log", "100%%s", [{ name: "size", type: "number", value: "1" }]]);
  program.assertAt("lua", first.stackTrace.callFrames[0]);
  same([second.type, second.args[0].value, second.args[2].unserializableValue], ["warning", "%d", "2n"]);
  program.assertAt("js", second.stackTrace.callFrames[0]);
  await program.event("Runtime.executionContextDestroyed");
  same((await program.properties(second.args[1]))[1].value, "a");
  same(program.events.flatMap(({ params }) => params.context?.name ?? []), ["Lua", "JavaScript"]);
});

test("a pause waits for an idle program, and a second client may follow the first", async (context) => {
  const program = await idle(context);
  await program.client.Debugger.pause();
  program.child.stdin.write("x");
  await program.event("Debugger.paused");
  await program.client.close();
  await program.connect();
  const { locations } = await program.client.Debugger.setBreakpointByUrl(program.place("turn"));
  program.assertAt("turn", locations[0]);
  program.child.stdin.end("y");
  program.assertAt("turn", (await program.event("Debugger.paused")).callFrames[0].location);
  await program.leave();
});

test("a busy loop pauses, in a coroutine too", async (context) => {
  const program = new Program(context, { "main.lua": `local function spin()
  print("spinning")
  while not DONE do end -- @loop
end
coroutine.wrap(spin)() -- @resume` });
  await program.start(["--inspect=0", "main.lua"]);
  await program.printed("stdout", /spinning/);
  await program.connect();
  const { callFrames } = await program.go("Debugger.pause");
  program.assertAt("loop");
  program.assertAt("resume", callFrames[1].location);
  await program.evaluate("DONE = true");
  await program.leave();
});

test("a profile of a whole run, and a heap snapshot", async (context) => {
  const program = new Program(context, {
    "main.js": "class Leak {}\nglobalThis.leaks = [new Leak(), new Leak()];\nrequire('./hot.lua').burn();",
    "hot.lua": `local M = {}
function M.burn() -- @burn
  local start = os.clock()
  while os.clock() - start < 0.2 do end
end
return M` });
  const { Debugger, Profiler, HeapProfiler } = await program.launch();
  await program.go("Runtime.runIfWaitingForDebugger");
  await Profiler.start();
  await rejects(Profiler.start(), /already/);
  await Debugger.resume();
  await program.event("Runtime.executionContextDestroyed");
  const { profile } = await Profiler.stop();
  program.assertAt("burn", profile.nodes.find((node) => node.callFrame.functionName === "M.burn").callFrame);
  same(profile.samples.length, profile.timeDeltas.length);
  await Profiler.start();
  assert((await Profiler.stop()).profile.nodes.length > 0);

  let text = "";
  HeapProfiler.addHeapSnapshotChunk(({ chunk }) => (text += chunk));
  await HeapProfiler.takeHeapSnapshot();
  const groups = reader("@vscode/v8-heap-parser").decode_bytes(Buffer.from(text)).get_class_groups(0, 1e6, false);
  same(groups.find((group) => group.name() === "Leak").children_len, 2);
  await program.leave();
});

test("no web page may connect", async (context) => {
  const { port } = await new Program(context, IDLE).start(["--inspect=localhost:0", "idle.js"]);
  const client = reader("chrome-remote-interface");
  match((await client.Version({ host: "127.0.0.1", port })).Browser, /^weft\//);
  const [{ id, title }] = await client.List({ host: "127.0.0.1", port });
  same(title, "idle.js");
  const upgrade = { "Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": Buffer.alloc(16).toString("base64") };
  for (const [path, headers] of [["/json/list", {}], [`/${id}`, upgrade]]) {
    for (const foreign of [{ Host: `page.invalid:${port}` }, { Host: "localhost.page.invalid" },
      { Origin: "http://page.invalid" }, { Origin: "null" }, { Origin: `http://127.0.0.1:${port}` }])
      same(await get(port, path, { ...headers, ...foreign }), 403);
  }
  same(await get(port, "/wrong", upgrade), 404);
  same(await get(port, `/${id}`), 400);
  same(await get(port, `/${id}`, { ...upgrade, Origin: "devtools://devtools", Host: "localhost:1" }), 101);
});

test("another user may not connect", async (context) => {
  if (process.geteuid() !== 0) return context.skip("only root can be another user");
  const { port } = await new Program(context, IDLE).start(["--inspect=0", "idle.js"]);
  process.seteuid(65534);
  await rejects(get(port, "/json/list").finally(() => process.seteuid(0)), { code: "ECONNRESET" });
  same(await get(port, "/json/list"), 200);
});

test("bad requests are refused, and the session goes on", async (context) => {
  const program = await idle(context);
  for (const [method, parameters, message] of [
    ["Page.enable", {}, /no method/], ["Debugger.resume", {}, /not paused/],
    ["Debugger.getScriptSource", { scriptId: "99" }, /no script/],
    ["Runtime.getProperties", { objectId: 1 }, /no object/],
    ["Runtime.getProperties", { objectId: "scope:1:1" }, /not of this pause/],
    ["Debugger.setBreakpointByUrl", { urlRegex: "(", lineNumber: 0 }, /no regular expression/],
    ["Debugger.setBreakpointByUrl", { url: "a.js", lineNumber: -1 }, /lineNumber/],
    ["Debugger.setPauseOnExceptions", { state: 1 }, /state/], ["Runtime.evaluate", { contextId: 9 }, /no context/],
    ["Profiler.stop", {}, /no profile/], ["Profiler.setSamplingInterval", { interval: 5 }, /1000/]])
    await rejects(program.client.send(method, parameters), message);
  const { domains } = program.client.protocol;
  for (const { domain, commands } of domains.filter((each) => each.domain !== "HeapProfiler")) {
    for (const { name } of commands.filter((each) => each.name !== "pause"))
      await program.client.send(`${domain}.${name}`, { start: 1, location: [], arguments: [7] })
        .catch((error) => same(error.response.code, -32000));
  }
  const socket = net.connect(program.port, "127.0.0.1");
  socket.write("\x00\xff no request\r\n\r\n"); // Not `end`: a socket that is closing has no owner to admit.
  match(String(await once(socket, "data")), /^HTTP\/1.1 400/);
  same((await program.client.Runtime.evaluate({ expression: "6 * 7" })).result.value, 42);
});

test("NODE_OPTIONS, and a port that is taken", async (context) => {
  const first = await new Program(context, IDLE).start(["idle.js"], { NODE_OPTIONS: "--inspect=127.0.0.1:0" });
  same(await get(first.port, "/json/version"), 200);
  const child = await new Program(context, {}).start(["-p", "1"], { NODE_OPTIONS: `--inspect-brk=${first.port}` });
  same([await child.closed, child.stdout], [[0, null], "1\n"]);
  const second = await new Program(context, {}).start([`--inspect=${first.port}`, "-p", "1"]);
  same([await second.closed, second.stdout], [[2, null], ""]);
});

test("a signal does not wait for the client", async (context) => {
  const program = await idle(context);
  program.child.kill("SIGTERM");
  same(await program.closed, [null, "SIGTERM"]);
});
