// Performance entries, histograms, tracing channels and a console of one's own.
const { tracingChannel } = require("diagnostics_channel");
const { createHistogram, PerformanceObserver } = require("perf_hooks");
const { Writable } = require("stream");

const observer = new PerformanceObserver(list => {
  console.log(
    list.getEntriesByType("measure"),
    list.getEntriesByType("function").map(entry => entry.detail),
  );
  observer.disconnect();
});
observer.observe({ entryTypes: ["measure", "function"] });
performance.mark("start", { startTime: 10 });
performance.measure("span", { start: "start", duration: 5, detail: { copied: true } });
console.log(performance.timerify(Math.max)(1, 2));

const histogram = createHistogram();
for (const value of [1, 2, 3, 1000, 123456n]) histogram.record(value);
console.log(histogram.count, histogram.min, histogram.max, histogram.mean, histogram.percentile(50));

const tracing = tracingChannel("work");
const steps = [];
const note = name => [name, context => steps.push(`${name} ${context.result}`)];
tracing.subscribe(Object.fromEntries(["start", "end", "asyncStart", "asyncEnd"].map(note)));
tracing.traceCallback(
  done => done(null, 7),
  0,
  {},
  null,
  () => steps.push("callback"),
);
console.log(steps);

const stdout = new Writable({ write: (chunk, encoding, done) => done(void process.stdout.write(`> ${chunk}`)) });
const own = new console.Console({ stdout, groupIndentation: 4, inspectOptions: { depth: 0 } });
own.group("group");
own.log({ a: {} });
own.table(new Map([["key", 1]]).entries());
own.assert(false, "%d problems", 2);
