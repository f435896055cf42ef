// AsyncLocalStorage and AsyncResource, through each way of waiting.
const { AsyncLocalStorage, AsyncResource } = require("async_hooks");
const { once } = require("events");
const fs = require("fs");
const http = require("http");

const storage = new AsyncLocalStorage();
const shared = new Promise(resolve => setTimeout(resolve, 1));

const WAYS = {
  then: done => shared.then(done),
  await: async done => done(await 1, await Promise.resolve(), await shared),
  thenable: done => Promise.resolve({ then: done }),
  generator: async done => {
    for await (const each of (async function* () {
      yield shared;
    })())
      done(each);
  },
  timeout: done => setTimeout(done, 1),
  immediate: setImmediate,
  tick: process.nextTick,
  microtask: queueMicrotask,
  file: done => fs.readFile(__filename, done),
  pool: done => require("crypto").pbkdf2("a", "b", 1, 1, "sha1", done),
  import: done => import("path").then(done),
};

const storeAfter = (way, store) => new Promise(resolve => storage.run(store, way, () => resolve(storage.getStore())));

async function throughSockets() {
  const server = http.createServer((request, response) => response.end(`${storage.getStore()}`));
  await once(
    storage.run("server", () => server.listen(0, "127.0.0.1")),
    "listening",
  );
  // One socket serves them all: two wait for it, and the last finds it free.
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  const get = done =>
    http.get({ host: "127.0.0.1", port: server.address().port, agent }, answer => answer.resume().on("end", done));
  console.log(await Promise.all([1, 2, 3].map(store => storeAfter(get, store))), await storeAfter(get, 4));
  agent.destroy();
  server.close();
}

async function main() {
  for (const [name, way] of Object.entries(WAYS)) {
    console.log(name, await Promise.all(["a", "b"].map(store => storeAfter(way, store))), storage.getStore());
  }
  await throughSockets();

  const other = new AsyncLocalStorage();
  const look = () => [storage.getStore(), other.getStore()];
  const [resource, bound] = storage.run(1, () =>
    other.run(2, () => [new AsyncResource("x"), AsyncLocalStorage.bind(look)]),
  );
  console.log(resource.runInAsyncScope(look), storage.run(3, bound), look());

  // These options came with Node 24.
  const preset = new AsyncLocalStorage({ name: "preset", defaultValue: "usual" });
  console.log(preset.name, preset.getStore(), preset.run(undefined, preset.getStore.bind(preset)));

  setImmediate(() => storage.enterWith("entered"));
  await new Promise(setImmediate);
  console.log(storage.getStore());

  process.once("uncaughtException", () => console.log("uncaught in", storage.getStore()));
  storage.run("culprit", setImmediate, () => {
    throw new Error("on purpose");
  });
}

main();
