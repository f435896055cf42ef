// `performance`. Its entries, observers and histograms are in lib/internal/performance.
const { checkType, coded, illegalConstructor, invalidType, missingArguments } = require("internal/errors");
const { defineHandler, EventTarget, fire } = require("internal/events/target");
const { defineLazily } = require("internal/objects");
const entries = require("internal/performance/entries");
const {
  announce,
  PerformanceObserver,
  PerformanceObserverEntryList,
  timeline,
} = require("internal/performance/observers");
const { defineInterface } = require("internal/web_interface");

const { checkTime, createEntry, now, permit } = entries;

const MILESTONES = ["nodeStart", "v8Start", "environment", "bootstrapComplete"];

const timeOrigin = binding.shareTimeOrigin(Date.now() - now());
const markTimes = new Map(); // By name, the time of the latest mark.
let resourceLimit = 250;
let excessResources = [];

function record(entry) {
  announce(entry);
  timeline[entry.entryType].push(entry);
  return entry;
}

function forget(type, name) {
  timeline[type] = name === undefined ? [] : timeline[type].filter(entry => entry.name !== `${name}`);
}

function timeOf(mark) {
  if (typeof mark === "number") return checkTime(mark, "timestamp");
  if (MILESTONES.includes(mark)) return nodeTiming[mark];
  if (!markTimes.has(`${mark}`))
    throw new DOMException(`The "${mark}" performance mark has not been set`, "SyntaxError");
  return markTimes.get(`${mark}`);
}

// https://w3c.github.io/user-timing/#measure-method
function spanOf(from, to) {
  const hasOptions = typeof from === "object" && from !== null;
  const { start, end, duration } = hasOptions ? from : { start: from ?? undefined };
  const invalid = message => coded(TypeError, "ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS", message);
  if (hasOptions && to !== undefined && (start !== undefined || end !== undefined)) {
    throw invalid("endMark must not be specified");
  }
  if (start !== undefined && end !== undefined && duration !== undefined) {
    throw invalid("Must not have options.start, options.end, and options.duration specified");
  }
  const last = to ?? end;
  const hasLength = duration !== undefined && (start ?? last) !== undefined;
  const endTime = last !== undefined ? timeOf(last) : hasLength ? timeOf(start) + timeOf(duration) : now();
  return [start !== undefined ? timeOf(start) : hasLength ? endTime - timeOf(duration) : 0, endTime];
}

// Tells the program that the buffer of resource entries is full. If its listener makes no room, the excess is dropped.
function placeExcessResources() {
  while (excessResources.length > 0) {
    if (timeline.resource.length >= resourceLimit) fire(performance, "resourcetimingbufferfull");
    const placed = excessResources.splice(0, resourceLimit - timeline.resource.length);
    timeline.resource.push(...placed);
    if (placed.length === 0) excessResources = [];
  }
}

function eventLoopUtilization(first, second) {
  return require("internal/performance/utilization").utilizationOf(binding.loopTimes(), first, second);
}

function timerify(action, options = {}) {
  checkType(action, "fn", "function");
  const { histogram } = checkType(options, "options", "object");
  if (
    histogram !== undefined &&
    !(histogram instanceof require("internal/performance/histogram").RecordableHistogram)
  ) {
    throw invalidType("options.histogram", "an instance of RecordableHistogram", histogram);
  }
  function report(start, detail) {
    const entry = createEntry(entries.PerformanceNodeEntry, action.name, "function", start, now(), { detail });
    histogram?.record(Math.max(1, Math.ceil(entry.duration * 1e6)));
    announce(Object.assign(entry, detail));
  }
  function timerified(...values) {
    const start = now();
    const result = new.target ? Reflect.construct(action, values) : Reflect.apply(action, this, values);
    if (!new.target && typeof result?.finally === "function") return result.finally(() => report(start, values));
    report(start, values);
    return result;
  }
  return Object.defineProperties(timerified, {
    length: { value: action.length },
    name: { value: `timerified ${action.name}` },
  });
}

let loopStart;

// weft's clock starts when start-up is over, so each of Node's milestones is at 0.
const nodeTiming = {
  name: "node",
  entryType: "node",
  startTime: 0,
  get duration() {
    return now();
  },
  nodeStart: 0,
  v8Start: 0,
  environment: 0,
  bootstrapComplete: 0,
  get idleTime() {
    return binding.idleTime();
  },
  get loopStart() {
    const times = binding.loopTimes();
    return times ? (loopStart ??= now() - times[1]) : -1;
  },
};

class Performance extends EventTarget {
  constructor(key = undefined) {
    if (key !== permit) throw illegalConstructor();
    super();
  }

  get timeOrigin() {
    return timeOrigin;
  }
  get nodeTiming() {
    return nodeTiming;
  }
  toJSON() {
    return { nodeTiming, timeOrigin, eventLoopUtilization: eventLoopUtilization() };
  }

  mark(...values) {
    const mark = new entries.PerformanceMark(...values);
    markTimes.set(mark.name, mark.startTime);
    return record(mark);
  }
  measure(name, from = undefined, to = undefined) {
    if (arguments.length === 0) throw missingArguments("name");
    checkType(name, "name", "string");
    const detail = entries.copyDetail(from?.detail);
    return record(createEntry(entries.PerformanceMeasure, name, "measure", ...spanOf(from, to), { detail }));
  }
  clearMarks(name = undefined) {
    if (name === undefined) markTimes.clear();
    else markTimes.delete(`${name}`);
    forget("mark", name);
  }
  clearMeasures(name = undefined) {
    forget("measure", name);
  }

  markResourceTiming(timing, url, initiatorType, global, cacheMode) {
    const fields = entries.resourceFields(timing, initiatorType, cacheMode);
    const entry = createEntry(
      entries.PerformanceResourceTiming,
      url,
      "resource",
      timing.startTime,
      timing.endTime,
      fields,
    );
    if (timeline.resource.length < resourceLimit && excessResources.length === 0) return record(entry);
    announce(entry);
    if (excessResources.push(entry) === 1) setImmediate(placeExcessResources);
    return entry;
  }
  clearResourceTimings(name = undefined) {
    forget("resource", name);
  }
  setResourceTimingBufferSize(size) {
    if (arguments.length === 0) throw missingArguments("maxSize");
    resourceLimit = Number.isInteger(size) && size > 0 ? size : 0;
  }
}
Object.assign(Performance.prototype, { eventLoopUtilization, now, timerify });
entries.defineQueries(Performance.prototype, () => Object.values(timeline).flat());
defineHandler(Performance.prototype, "resourcetimingbufferfull");
defineInterface(Performance, ["nodeTiming", "timeOrigin"]);

const performance = new Performance(permit);

module.exports = defineLazily(
  {
    performance,
    Performance,
    PerformanceEntry: entries.PerformanceEntry,
    PerformanceMark: entries.PerformanceMark,
    PerformanceMeasure: entries.PerformanceMeasure,
    PerformanceObserver,
    PerformanceObserverEntryList,
    PerformanceResourceTiming: entries.PerformanceResourceTiming,
    constants: {
      NODE_PERFORMANCE_GC_MAJOR: 4,
      NODE_PERFORMANCE_GC_MINOR: 1,
      NODE_PERFORMANCE_GC_INCREMENTAL: 8,
      NODE_PERFORMANCE_GC_WEAKCB: 16,
    },
  },
  {
    createHistogram: () => require("internal/performance/histogram").createHistogram,
    monitorEventLoopDelay: () => require("internal/performance/histogram").monitorEventLoopDelay,
  },
);
