// The corners that test runners, archivers and process managers lean on.
const { execFileSync, fork, spawn } = require("child_process");
const EventEmitter = require("events");
const fs = require("fs");
const { Readable } = require("stream");
const v8 = require("v8");
const vm = require("vm");
const zlib = require("zlib");
const show = require("./support/show.js");

const graph = {
  numbers: [NaN, -0, , 1n],
  date: new Date(5),
  bytes: Buffer.from("a"),
  boxed: Object(1),
  set: new Set([/a/g]),
};
graph.map = new Map([[graph.set, graph]]);
show(() => v8.deserialize(v8.serialize(graph)));
show(() => v8.deserialize(Buffer.from("junk")));

const context = vm.createContext({ shared: 1 }),
  global = vm.runInContext("this", context);
global.added = 2;
context.shared = 3;
console.log(vm.runInContext("var made = shared + added; made", context), context.made);

const gzip = new zlib.Gzip();
console.log(
  typeof gzip._handle.close,
  `${zlib.gunzipSync(gzip._processChunk(Buffer.from("text"), zlib.constants.Z_FINISH))}`,
);
console.log(["1.2.3.4", "1.2.3", "01.1.1.1", "::1", ":"].map(require("net").isIP), require("http").STATUS_CODES[404]);
console.log(Buffer.from("abc").utf8Slice(1, 2), typeof Symbol.dispose);
show(() => setTimeout("text"));

console.log(["a10", "a2", "A1"].sort((left, right) => left.localeCompare(right, "en", { numeric: true })));
console.log(
  ["base", "accent", "case"].map(sensitivity => "a".localeCompare("A", "en", { sensitivity })),
  "a".localeCompare("A"),
);
for (const options of [
  { maximumFractionDigits: 0 },
  { minimumFractionDigits: 2 },
  { useGrouping: false },
  { maximumFractionDigits: 101 },
])
  show(() => (1234.5).toLocaleString("en-US", options));

const run = text => execFileSync(process.execPath, ["-e", text], { encoding: "utf8" });
console.log(run("process.reallyExit = code => console.log('really', code); process.exit(0)"));
console.log(
  run(`for (const name of ["uncaughtExceptionMonitor", "uncaughtException"])
  process.on(name, (error, origin) => console.log(name, origin));
Promise.reject(new Error())`),
);

(async () => {
  const numbers = () => Readable.from([1, 2, 3, 4]);
  console.log(
    await numbers()
      .drop(1)
      .take(2)
      .flatMap(number => [number, 0])
      .toArray(),
  );
  console.log(await numbers().reduce((sum, number) => sum + number), await numbers().find(number => number > 2));

  const emitter = new EventEmitter({ captureRejections: true }).on("event", () => Promise.reject("reason"));
  emitter.emit("event");
  console.log(await EventEmitter.once(emitter, "error"));

  const source = spawn("echo", ["piped"]),
    sink = spawn("cat", { stdio: [source.stdout, "pipe", "ignore"] });
  console.log(`${await sink.stdout.toArray()}`);
  const extra = spawn("sh", ["-c", "cat <&3 >&4"], { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  extra.stdio[3].end("extra");
  console.log(`${await extra.stdio[4].toArray()}`);

  const child = fork(`${__dirname}/support/forked.js`, { serialization: "advanced" });
  await EventEmitter.once(child, "message");
  child.send(new Map([[1, 2n]]));
  console.log((await EventEmitter.once(child, "message"))[0]);
  child.send("bye");

  const folder = fs.mkdtempSync(`${require("os").tmpdir()}/tools-`);
  await fs.promises.cp(`${__dirname}/support`, folder, {
    recursive: true,
    filter: async path => /support$|show/.test(path),
  });
  console.log(fs.readdirSync(folder));
  fs.rmSync(folder, { recursive: true });
})();
