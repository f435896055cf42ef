const EventEmitter = require("events");
const os = require("os");
const { setImmediate: nextTurn } = require("timers/promises");

function codeOf(action) {
  try {
    return action();
  } catch (error) {
    return error.code ?? error.name;
  }
}

console.log(process instanceof EventEmitter, process.constructor.name, Object.hasOwn(process, "on"));
console.log([() => process.hrtime([1]), () => process.umask("9"), () => process.kill(process.pid, "NONE")].map(codeOf));
console.log([() => process.setuid({}), () => process.cpuUsage(1), () => process.chdir("/no/such")].map(codeOf));
console.log([() => (process.env[Symbol()] = 1), () => Object.defineProperty(process.env, "A", {})].map(codeOf));
const mask = process.umask("027");
console.log(process.umask(mask).toString(8), process.kill(process.pid, 0));
console.log(process.allowedNodeEnvironmentFlags.has("no_warnings"), process.allowedNodeEnvironmentFlags.has("-e"));
console.log(os.userInfo().uid === process.geteuid(), os.cpus().length > 0, os.freemem() <= os.totalmem());
console.log([() => os.setPriority(99), () => os.getPriority(-1)].map(codeOf), os.constants.signals.SIGIOT);

async function signals() {
  const alive = setInterval(() => {}, 1e6);
  process.kill(process.pid, 0);
  const heard = EventEmitter.once(process, "SIGUSR2");
  process.kill(process.pid, "SIGUSR2");
  console.log(
    await heard,
    codeOf(() => process.on("SIGKILL", () => {})),
  );
  clearInterval(alive);
}

async function rejections() {
  process.on("unhandledRejection", reason => console.log("unhandled", reason));
  process.on("rejectionHandled", promise => console.log("handled late", promise === late));
  const late = Promise.reject("late");
  Promise.reject("in time").catch(() => {});
  await nextTurn();
  late.catch(() => {});
  await nextTurn();
}

async function warnings() {
  process.removeAllListeners("warning").on("warning", ({ name, code, detail }) => console.log(name, code, detail));
  process.emitWarning("text", { type: "Custom", code: "C1", detail: "more" });
  process.noDeprecation = true;
  process.emitWarning("dropped", "DeprecationWarning");
  await nextTurn();
}

function capture() {
  process.on("uncaughtExceptionMonitor", (error, origin) => console.log("monitor", origin));
  process.setUncaughtExceptionCaptureCallback(error => console.log("captured", error));
  setImmediate(() => {
    throw "thrown";
  });
}

signals().then(rejections).then(warnings).then(capture);
