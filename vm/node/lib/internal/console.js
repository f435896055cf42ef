// A console that writes to streams, and the tables of every console.
const { coded } = require("internal/errors");

const functions = Symbol("functions");
const NAMES = Object.keys(binding.createConsole());

// Its methods are bound, so that they work apart from it, and are those of a subclass if there is one.
function Console(output, errors) {
  if (!(this instanceof Console)) return new Console(output, errors);
  const { stdout, stderr = stdout } = output?.write ? { stdout: output, stderr: errors } : (output ?? {});
  if (typeof stdout?.write !== "function")
    throw coded(TypeError, "ERR_CONSOLE_WRITABLE_STREAM", "Console expects a writable stream instance for stdout");
  Object.defineProperty(this, functions, { value: binding.createConsole(stdout, stderr) });
  for (const name of NAMES) this[name] = this[name].bind(this);
}
for (const name of NAMES) {
  Console.prototype[name] = function (...values) {
    this[functions][name](...values);
  };
}

const isObject = value => Object(value) === value;

function show(value) {
  const isLarge = isObject(value) && !Array.isArray(value) && Object.keys(value).length > 2;
  return binding.inspect(value, { depth: isLarge ? -1 : 0, maxArrayLength: 3, breakLength: Infinity });
}

// Each begins with its heading. Rows that are objects give the columns; others share the last one.
function columnsOf(data, wanted) {
  const kind = binding.classOf(data);
  if (kind === "Map" || kind === "Set") {
    return [
      ["(iteration index)", ...Array.from(data, (_, index) => `${index}`)],
      ...(kind === "Map" ? [["Key", ...data.keys().map(show)]] : []),
      ["Values", ...data.values().map(show)],
    ];
  }
  const rows = Object.values(data);
  const keys = wanted ?? new Set(rows.filter(isObject).flatMap(Object.keys));
  const cell = (row, key) => (isObject(row) && Object.hasOwn(row, key) ? show(row[key]) : "");
  return [
    ["(index)", ...Object.keys(data)],
    ...Array.from(keys, key => [`${key}`, ...rows.map(row => cell(row, key))]),
    ...(rows.every(isObject) ? [] : [["Values", ...rows.map(row => (isObject(row) ? "" : show(row)))]]),
  ];
}

function drawTable(data, wanted) {
  const columns = columnsOf(data, wanted);
  const widths = columns.map(cells => cells.reduce((widest, cell) => Math.max(widest, binding.displayWidth(cell)), 0));
  const rule = (left, middle, right) => left + widths.map(width => "─".repeat(width + 2)).join(middle) + right;
  const pad = (cell, width) => cell + " ".repeat(width - binding.displayWidth(cell));
  const [heading, ...rows] = columns[0].map(
    (_, row) => `│ ${columns.map((cells, index) => pad(cells[row], widths[index])).join(" │ ")} │`,
  );
  return [rule("┌", "┬", "┐"), heading, rule("├", "┼", "┤"), ...rows, rule("└", "┴", "┘")].join("\n");
}

module.exports = { Console, drawTable };
