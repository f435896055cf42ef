// The order of ticks, promise jobs, timers and immediates.
const { same } = require("./support/check.js");

const order = [];
const note = (name) => () => order.push(name);
setTimeout(() => {
  order.push("timer");
  setTimeout(note("next timer"), 20);
  setImmediate(note("immediate"));
  Promise.resolve().then(note("job in timer"));
  process.nextTick(note("tick in timer"));
});
clearTimeout(setTimeout(note("cancelled")));
setTimeout(note("unreferenced"), 60000).unref();
Promise.resolve().then(note("job"));
queueMicrotask(note("microtask"));
process.nextTick(note("tick"));

let beats = 0;
const interval = setInterval(() => ++beats === 3 && clearInterval(interval), 1);

const rejections = [];
process.on("unhandledRejection", (reason) => rejections.push(reason));
Promise.reject("lost");
const late = Promise.reject("handled in time");
queueMicrotask(() => late.catch(() => {}));

let combined;
Promise.all([1, Promise.any([Promise.reject(0), 2]), { then: (resolve) => resolve(3) }]).then((all) => (combined = all));

process.on("exit", () => {
  same(order, ["tick", "job", "microtask", "timer", "tick in timer", "job in timer", "immediate", "next timer"]);
  same([beats, rejections, combined], [3, ["lost"], [1, 2, 3]]);
});
