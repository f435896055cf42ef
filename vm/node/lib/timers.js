const { defineLazily } = require("internal/objects");

module.exports = defineLazily(
  { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval },
  { promises: () => require("timers/promises") },
);
