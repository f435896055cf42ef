const { withMissing } = require("internal/errors");

const now = () => process.uptime() * 1000;
let entries = [];

class PerformanceEntry {
  constructor(name, entryType, startTime, duration, detail = null) {
    entries.push(Object.assign(this, { name, entryType, startTime, duration, detail }));
  }
}

function timeOf(mark) {
  if (typeof mark !== "string") return mark;
  const entry = performance.getEntriesByName(mark, "mark").at(-1);
  if (!entry) throw new DOMException(`The "${mark}" performance mark has not been set`, "SyntaxError");
  return entry.startTime;
}

const clearer = type => name => {
  entries = entries.filter(entry => entry.entryType !== type || (name !== undefined && entry.name !== name));
};

const performance = {
  now,
  timeOrigin: Date.now() - now(),
  clearMarks: clearer("mark"),
  clearMeasures: clearer("measure"),
  getEntries: () => entries.toSorted((left, right) => left.startTime - right.startTime),
  getEntriesByType: type => performance.getEntries().filter(entry => entry.entryType === type),
  getEntriesByName: (name, type) =>
    performance.getEntries().filter(entry => entry.name === name && entry.entryType === (type ?? entry.entryType)),
  mark: (name, options) => new PerformanceEntry(`${name}`, "mark", options?.startTime ?? now(), 0, options?.detail),

  measure(name, from, to) {
    const { start, end, duration, detail } =
      typeof from === "object" && from !== null ? from : { start: from, end: to };
    const endTime = timeOf(end) ?? (duration === undefined ? now() : timeOf(start) + duration);
    const startTime = timeOf(start) ?? (duration === undefined ? 0 : endTime - duration);
    return new PerformanceEntry(`${name}`, "measure", startTime, endTime - startTime, detail);
  },
};

module.exports = withMissing("perf_hooks", "PerformanceObserver createHistogram monitorEventLoopDelay", {
  performance,
  PerformanceEntry,
});
