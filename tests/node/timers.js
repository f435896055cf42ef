const { setInterval: ticks, setTimeout: sleep, scheduler } = require("timers/promises");
const { promisify } = require("util");

const codeOf = promise => promise.catch(error => error.code);

async function objects() {
  const timeout = setTimeout(() => console.log("never"), 1e6);
  console.log(timeout.constructor.name, timeout.hasRef(), timeout.unref().hasRef(), timeout._idleTimeout);
  clearTimeout(`${timeout}`);
  console.log(timeout._destroyed);
  const immediate = setImmediate(() => console.log("an immediate is not a timeout"));
  clearTimeout(0);
  console.log(immediate.constructor.name, process.getActiveResourcesInfo().includes("Immediate"));
  await scheduler.yield();
  console.log(immediate.hasRef());
  setImmediate(() => console.log("never"))[Symbol.dispose]();
}

async function anIntervalOutlivesItsErrors() {
  let count = 0;
  process.on("uncaughtException", error => console.log("caught", error));
  await new Promise(resolve => {
    setInterval(function () {
      if (++count < 3) throw count;
      resolve(clearInterval(this));
    }, 1);
  });
  process.removeAllListeners("uncaughtException");
}

async function promises() {
  console.log(promisify(setTimeout) === sleep, await sleep(1, "value"));
  console.log(await codeOf(sleep(1, 0, { signal: {} })), await codeOf(sleep(1, 0, { ref: 1 })));
  const controller = new AbortController();
  const waiting = codeOf(sleep(1e6, 0, { signal: controller.signal }));
  controller.abort();
  console.log(await waiting, await codeOf(ticks(1, 0, { signal: controller.signal }).next()));
  let count = 0;
  for await (const value of ticks(1, "tick")) {
    console.log(value);
    if (++count === 2) break;
  }
}

async function aLongDelayWarns() {
  process.removeAllListeners("warning").once("warning", warning => console.log(warning.name));
  await new Promise(resolve => setTimeout(resolve, 2 ** 31));
}

objects().then(anIntervalOutlivesItsErrors).then(promises).then(aLongDelayWarns);
