// The observers that are active. It is apart from them so that `net`, `dns` and `http` can ask without loading them.
const active = new Set();

// Undefined unless that type is observed. Otherwise a function that ends the entry, and is given its detail.
function startMeasure(type, name) {
  if (active.size === 0) return undefined;
  const { announce, isObserved } = require("internal/performance/observers");
  if (!isObserved(type)) return undefined;
  const { createEntry, now, PerformanceNodeEntry } = require("internal/performance/entries");
  const start = now();
  return detail => announce(createEntry(PerformanceNodeEntry, name, type, start, now(), { detail }));
}

module.exports = { active, startMeasure };
