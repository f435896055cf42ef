// modes: on
// Ticks, microtasks, overdue timers, immediates, file callbacks and the events of exit come in Node's order.
/* global fs, later, say, spin -- the prelude defines them in each child */
const { spawnSync } = require("child_process");
const prelude = `const seen = [], say = x => void seen.push(x), later = x => () => say(x), fs = require('fs');
  const spin = ms => { for (const end = Date.now() + ms; Date.now() < end;); };
  process.on('exit', code => console.log(seen.join(' '), '| exit', code));`;
const cases = {
  "tick from a microtask"() {
    Promise.resolve()
      .then(() => {
        say("p1");
        process.nextTick(later("tick"));
      })
      .then(later("p3"));
    queueMicrotask(later("p2"));
  },
  "microtask from a tick"() {
    process.nextTick(() => {
      queueMicrotask(later("micro"));
      process.nextTick(later("inner"));
    });
    process.nextTick(later("second"));
  },
  "overdue timer"() {
    setImmediate(later("immediate"));
    setTimeout(later("timer"), 1);
    spin(10);
  },
  "file after immediate"() {
    fs.readFile("/dev/null", later("read"));
    setImmediate(later("immediate"));
    spin(50);
  },
  "inside a file callback"() {
    fs.stat(".", () => {
      setTimeout(later("timer"), 0);
      setImmediate(later("immediate"));
      process.nextTick(later("tick"));
      spin(5);
    });
  },
  "between timers"() {
    for (const n of "ab")
      setTimeout(() => {
        say(n);
        queueMicrotask(later(n + "-micro"));
        process.nextTick(later(n + "-tick"));
      }, 1);
    spin(5);
  },
  "between immediates"() {
    setImmediate(() => {
      setImmediate(later("next"));
      setTimeout(later("timer"), 1);
      queueMicrotask(later("micro"));
      clearImmediate(third);
      spin(5);
    });
    setImmediate(later("second"));
    const third = setImmediate(later("third"));
  },
  "odd delays"() {
    process.removeAllListeners("warning");
    setTimeout(later("30"), 30);
    for (const d of [NaN, -1, 2 ** 31, "1", 0.2]) setTimeout(later(String(d)), d);
  },
  "refresh and ids"() {
    let n = 0;
    const t = setTimeout(() => {
      say(++n);
      if (n < 3) t.refresh();
    }, 1);
    clearTimeout(+setTimeout(later("never"), 1));
  },
  "unreferenced"() {
    setTimeout(later("kept"), 30);
    setTimeout(later("rides"), 1).unref();
    setTimeout(later("never"), 900).unref();
  },
  "immediates let a timer in"() {
    let on = true;
    setTimeout(() => {
      on = false;
      say("timer");
    }, 5);
    (function again() {
      if (on) setImmediate(again);
    })();
  },
  "file calls let a timer in"() {
    let on = true;
    setTimeout(() => {
      on = false;
      say("timer");
    }, 5);
    (async () => {
      while (on) await fs.promises.stat(".");
    })();
  },
  "work in beforeExit"() {
    let n = 0;
    process.on("beforeExit", async () => {
      say("before");
      await null;
      say("resumed");
      if (++n < 2) setImmediate(later("again"));
    });
  },
  "work in exit"() {
    process.prependListener("exit", () => {
      process.nextTick(() => console.log("tick"));
      setTimeout(() => console.log("timer"));
      queueMicrotask(() => console.log("micro"));
    });
    process.exitCode = 4;
  },
  "throw in a timer"() {
    process.on("uncaughtException", (e, from) => say(e + ":" + from));
    setTimeout(() => {
      throw "a";
    }, 1);
    setTimeout(later("b"), 1);
  },
  "throw in a tick"() {
    process.on("uncaughtException", say);
    process.nextTick(() => {
      throw "t";
    });
    process.nextTick(later("u"));
    queueMicrotask(() => {
      throw "m";
    });
  },
  "rejection handled in time"() {
    process.on("unhandledRejection", e => say("unhandled " + e));
    const a = Promise.reject("a");
    Promise.reject("b");
    queueMicrotask(() => process.nextTick(() => a.catch(later("caught"))));
    setImmediate(later("immediate"));
  },
  "rejection as exception"() {
    process.on("uncaughtException", (e, from) => say(e.code + ":" + from));
    Promise.reject(3);
  },
  "fatal throw"() {
    process.on("beforeExit", later("before"));
    process.on("uncaughtExceptionMonitor", later("monitor"));
    setImmediate(() => {
      throw new Error("x");
    });
    setImmediate(later("never"));
  },
  "exit in a microtask"() {
    queueMicrotask(() => {
      try {
        process.exit(5);
      } finally {
        console.log("finally");
      }
    });
    queueMicrotask(later("never"));
  },
  "write callback"() {
    process.stdout.write("", later("written"));
    process.nextTick(later("tick"));
    queueMicrotask(later("micro"));
    say("sync");
  },
};
for (const [name, f] of Object.entries(cases)) {
  const child = spawnSync(process.execPath, ["-e", `${prelude} Object.values({${f}})[0]();`], {
    encoding: "utf8",
    timeout: 3000,
  });
  console.log(`${name}: ${child.stdout.trim().replaceAll("\n", " / ")} | status ${child.status}`);
}
