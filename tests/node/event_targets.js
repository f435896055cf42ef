// EventTarget, signals, and waiting for events.
const events = require("events");

process.removeAllListeners("warning").on("warning", ({ name, type, count }) => console.log(name, type, count));

const target = new EventTarget();
const controller = new AbortController();
target.addEventListener("ping", event => event.preventDefault(), { signal: controller.signal });
target.addEventListener(
  "ping",
  { handleEvent: event => console.log(event.detail, event.defaultPrevented) },
  { once: true },
);
const ping = () => target.dispatchEvent(new CustomEvent("ping", { cancelable: true, detail: "first" }));
console.log(ping(), events.getEventListeners(target, "ping").length);
controller.abort();
console.log(ping(), controller.signal, controller.signal.reason.name, controller.signal.reason.code);

const [left, right] = [new AbortController(), new AbortController()];
const either = AbortSignal.any([AbortSignal.any([left.signal]), right.signal]);
left.signal.addEventListener("abort", event => event.stopImmediatePropagation());
events.addAbortListener(left.signal, () => console.log("told anyway"));
either.onabort = event => console.log(event.isTrusted, either.reason);
left.abort("left");

const crowd = new events.EventEmitter();
let calls = 0;
for (let count = 0; count < 500; count++) crowd.once("go", () => calls++);
console.log(crowd.emit("go"), calls, crowd.listenerCount("go"), crowd.eventNames());

(async () => {
  const emitter = Object.assign(new events.EventEmitter(), {
    pause: () => console.log("paused"),
    resume: () => console.log("resumed"),
  });
  const iterator = events.on(emitter, "item", { highWaterMark: 2, close: ["done"] });
  for (const item of [1, 2, 3]) emitter.emit("item", item);
  console.log(await iterator.next(), await iterator.next(), await iterator.next());
  emitter.emit("done");
  console.log(await iterator.next(), emitter.eventNames());

  const capturing = new events.EventEmitter({ captureRejections: true });
  capturing.on("work", async () => Promise.reject(new Error("late"))).emit("work");
  console.log((await events.once(capturing, "error"))[0].message);
})();
