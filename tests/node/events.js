const EventEmitter = require("events");
const timers = require("timers/promises");
const show = require("./support/show.js");

function Old() {
  EventEmitter.call(this);
}
require("util").inherits(Old, EventEmitter);
const emitter = new Old(),
  log =
    name =>
    (...values) =>
      console.log(name, ...values),
  removed = log("removed");
emitter.on("removeListener", name => name === "a" && console.log("lost one"));
emitter
  .on("a", log("on"))
  .once("a", log("once"))
  .prependListener("a", log("first"))
  .once("a", removed)
  .off("a", removed);
console.log(
  emitter.emit("a", 1),
  emitter.emit("a", 2),
  emitter.emit("b"),
  emitter.listenerCount("a"),
  emitter.eventNames(),
);
show(() => emitter.emit("error", "text"));
show(() => emitter.on("a"));

const target = new EventTarget();
target.addEventListener("x", event => event.preventDefault(), { once: true });
console.log([1, 2].map(() => target.dispatchEvent(new Event("x", { cancelable: true }))));

(async () => {
  setImmediate(() => [1, 2, 3].forEach(number => emitter.emit("n", number)));
  const first = EventEmitter.once(emitter, "n");
  for await (const [number] of EventEmitter.on(emitter, "n")) {
    if (number === 3) break;
  }
  console.log(await first, emitter.listenerCount("n"));

  const controller = new AbortController(),
    sleep = timers.setTimeout(1e6, null, { signal: controller.signal });
  controller.abort();
  console.log(await sleep.catch(error => [error.code, error.cause.name]));

  let rounds = 0;
  await new Promise(resolve =>
    setTimeout(function () {
      ++rounds < 3 ? this.refresh() : resolve();
    }, 1),
  );
  performance.mark("start", { startTime: 2 });
  console.log(rounds, performance.measure("span", { start: "start", end: 7 }).duration);

  const alive = setInterval(() => {}, 1e6);
  process.kill(process.once("SIGUSR2", name => clearInterval(alive, console.log(name))).pid, "SIGUSR2");
})();

process.once("beforeExit", () => setImmediate(log("revived"))).on("exit", log("exit"));
