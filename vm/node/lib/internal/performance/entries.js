// The entries of the performance timeline.
const { checkType, coded, illegalConstructor, missingArguments } = require("internal/errors");
const { customInspect } = require("internal/objects");
const { defineInterface } = require("internal/web_interface");

const permit = Symbol("permit"); // A program may make only marks.
const { uptime } = process;

const now = () => uptime() * 1000;

function checkTime(time, name) {
  if (checkType(time, name, "number") >= 0) return time;
  throw coded(TypeError, "ERR_PERFORMANCE_INVALID_TIMESTAMP", `${time} is not a valid timestamp`);
}

const copyDetail = detail => (detail === undefined || detail === null ? null : structuredClone(detail));

// Each subclass adds to `fields`, and has a getter for all that it adds.
let fieldsOf;

class PerformanceEntry {
  #fields;

  constructor(key = undefined, fields = undefined) {
    if (key !== permit) throw illegalConstructor();
    this.#fields = fields;
  }

  static {
    fieldsOf = entry => entry.#fields;
  }

  toJSON() {
    return { ...this.#fields };
  }
  [customInspect](depth, options, inspect) {
    return depth < 0 ? this : `${this.constructor.name} ${inspect(this.toJSON(), { ...options, depth })}`;
  }
}

function defineEntryClass(Class, names) {
  for (const name of names) {
    Object.defineProperty(Class.prototype, name, {
      get() {
        return fieldsOf(this)[name];
      },
      configurable: true,
    });
  }
  defineInterface(Class);
}

class PerformanceMark extends PerformanceEntry {
  constructor(name, options = undefined) {
    if (arguments.length === 0) throw missingArguments("name");
    const { startTime, detail } = checkType(options ?? {}, "options", "object");
    const time = checkTime(startTime ?? now(), "startTime");
    super(permit, { name: `${name}`, entryType: "mark", startTime: time, duration: 0, detail: copyDetail(detail) });
  }
}

class PerformanceMeasure extends PerformanceEntry {}
class PerformanceNodeEntry extends PerformanceEntry {}
class PerformanceResourceTiming extends PerformanceEntry {}

const HEADERS_SIZE = 300; // What the standard counts for them.

// https://w3c.github.io/resource-timing/#dfn-setup-the-resource-timing-entry
function resourceFields(timing, initiatorType, cacheMode) {
  const connection = timing.finalConnectionTimingInfo;
  const sizes = { local: 0, validated: HEADERS_SIZE };
  return {
    initiatorType,
    nextHopProtocol: connection?.ALPNNegotiatedProtocol,
    workerStart: timing.finalServiceWorkerStartTime,
    redirectStart: timing.redirectStartTime,
    redirectEnd: timing.redirectEndTime,
    fetchStart: timing.postRedirectStartTime,
    domainLookupStart: connection?.domainLookupStartTime,
    domainLookupEnd: connection?.domainLookupEndTime,
    connectStart: connection?.connectionStartTime,
    connectEnd: connection?.connectionEndTime,
    secureConnectionStart: connection?.secureConnectionStartTime,
    requestStart: timing.finalNetworkRequestStartTime,
    responseStart: timing.finalNetworkResponseStartTime,
    responseEnd: timing.endTime,
    transferSize: sizes[cacheMode] ?? timing.encodedBodySize + HEADERS_SIZE,
    encodedBodySize: timing.encodedBodySize,
    decodedBodySize: timing.decodedBodySize,
  };
}

defineEntryClass(PerformanceEntry, ["name", "entryType", "startTime", "duration"]);
for (const Class of [PerformanceMark, PerformanceMeasure, PerformanceNodeEntry]) defineEntryClass(Class, ["detail"]);
defineEntryClass(PerformanceResourceTiming, Object.keys(resourceFields({})));

const createEntry = (Class, name, entryType, startTime, endTime, rest) =>
  new Class(permit, { name, entryType, startTime, duration: endTime - startTime, ...rest });

// In the order of their starts. Either the name or the type may be undefined, for any.
function select(entries, name, type) {
  const isWanted = entry => (name ?? entry.name) === entry.name && (type ?? entry.entryType) === entry.entryType;
  return entries.filter(isWanted).sort((left, right) => left.startTime - right.startTime);
}

// The three methods by which the timeline, or an observer's part of it, is searched.
function defineQueries(prototype, entriesOf) {
  Object.assign(prototype, {
    getEntries() {
      return select(entriesOf(this));
    },
    getEntriesByType(type) {
      if (arguments.length === 0) throw missingArguments("type");
      return select(entriesOf(this), undefined, `${type}`);
    },
    getEntriesByName(name, type = undefined) {
      if (arguments.length === 0) throw missingArguments("name");
      return select(entriesOf(this), `${name}`, type === undefined || type === null ? undefined : `${type}`);
    },
  });
}

module.exports = {
  checkTime,
  copyDetail,
  createEntry,
  defineQueries,
  now,
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  PerformanceNodeEntry,
  PerformanceResourceTiming,
  permit,
  resourceFields,
};
