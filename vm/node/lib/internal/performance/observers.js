// https://w3c.github.io/performance-timeline/#the-performanceobserver-interface
const { checkArray, checkType, illegalConstructor, invalidValue, missingArguments } = require("internal/errors");
const { defineQueries, permit } = require("internal/performance/entries");
const { active } = require("internal/performance/watched");
const { defineInterface } = require("internal/web_interface");

const SUPPORTED_TYPES = Object.freeze(["dns", "function", "http", "mark", "measure", "net", "resource"]);

// The entries that are kept, by type.
const timeline = { mark: [], measure: [], resource: [] };

class PerformanceObserverEntryList {
  #entries;

  constructor(key = undefined, entries = undefined) {
    if (key !== permit) throw illegalConstructor();
    this.#entries = entries;
  }

  static {
    defineQueries(this.prototype, list => list.#entries);
  }
}
defineInterface(PerformanceObserverEntryList);

let isObserved;
let announce; // Gives an entry to all who observe its type.

class PerformanceObserver {
  #callback;
  #types = new Set();
  #takesOneType; // Undefined until `observe` has been called in one of its two forms.
  #entries = [];
  #isScheduled = false;

  constructor(callback) {
    this.#callback = checkType(callback, "callback", "function");
  }

  static get supportedEntryTypes() {
    return SUPPORTED_TYPES;
  }

  static {
    isObserved = type => [...active].some(observer => observer.#types.has(type));
    announce = entry => {
      for (const observer of active) if (observer.#types.has(entry.entryType)) observer.#queue(entry);
    };
  }

  #queue(entry) {
    this.#entries.push(entry);
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setImmediate(() => {
      this.#isScheduled = false;
      const entries = this.#entries.splice(0);
      if (entries.length > 0) this.#callback(new PerformanceObserverEntryList(permit, entries), this);
    });
  }

  // As the standard has it, a type that is not supported is no error. But Node would report collections.
  observe(options = {}) {
    const { entryTypes, type, buffered } = checkType(options, "options", "object");
    if (entryTypes === undefined && type === undefined) throw missingArguments("options.entryTypes", "options.type");
    const takesOneType = entryTypes === undefined || entryTypes === null;
    if (!takesOneType && type !== undefined && type !== null) {
      throw invalidValue("options.entryTypes", entryTypes, "options.entryTypes can not set with options.type together");
    }
    if ((this.#takesOneType ??= takesOneType) !== takesOneType) {
      const change = takesOneType ? "single observation" : "multiple observations";
      throw new DOMException(`PerformanceObserver can not change to ${change}`, "InvalidModificationError");
    }
    if (takesOneType) this.#types.add(type);
    else this.#types = new Set(checkArray(entryTypes, "options.entryTypes"));
    if (this.#types.has("gc")) process.emitWarning('weft makes no performance entries of the type "gc"');
    active.add(this);
    if (buffered && Object.hasOwn(timeline, type)) for (const entry of timeline[type]) this.#queue(entry);
  }

  disconnect() {
    active.delete(this);
    this.#types.clear();
    this.#entries = [];
    this.#takesOneType = undefined;
  }

  takeRecords() {
    return this.#entries.splice(0);
  }
}
defineInterface(PerformanceObserver);

module.exports = { announce, isObserved, PerformanceObserver, PerformanceObserverEntryList, timeline };
