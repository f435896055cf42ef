// Built-in modules go on using the globals that the program started with.
const { log } = console;
const RealPromise = Promise;
const load = require;
for (const name of [
  "Promise",
  "Buffer",
  "URL",
  "AbortController",
  "Map",
  "Symbol",
  "Reflect",
  "setImmediate",
  "Number",
]) {
  globalThis[name] = "replaced";
}

const { Readable } = load("stream");
log(load("url").pathToFileURL("/a b").href, load("util").format("%d", "1"), URL, Buffer);
const chunks = Readable.from(["text"], { objectMode: false })
  .map(chunk => chunk)
  .toArray();
chunks.then(list => log(chunks instanceof RealPromise, list));
