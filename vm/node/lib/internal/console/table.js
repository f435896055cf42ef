// console.table. A column is an Array of texts, of which the first is its heading.
const { checkArray } = require("internal/errors");

const isObject = value => typeof value === "object" && value !== null;

function columnsOfCollection(data, show) {
  const isIterator = binding.classOf(data).endsWith("Iterator");
  const [hasPairs, items] = isIterator ? binding.peekIterator(data) : [binding.classOf(data) === "Map", [...data]];
  const indices = ["(iteration index)", ...items.map((_, index) => `${index}`)];
  if (!hasPairs) return [indices, ["Values", ...items.map(show)]];
  return [indices, ["Key", ...items.map(([key]) => show(key))], ["Values", ...items.map(([, value]) => show(value))]];
}

// Rows that are objects give the columns; others share the last one.
function columnsOf(data, wanted, show) {
  if (/^(Map|Set)( Iterator)?$/.test(binding.classOf(data))) return columnsOfCollection(data, show);
  const rows = Object.values(data);
  const hasFields = row => isObject(row) || typeof row === "function";
  const keys = { __proto__: null };
  for (const key of wanted ?? rows.filter(hasFields).flatMap(Object.keys)) keys[key] = true;
  const cell = (row, key) => (hasFields(row) && Object.hasOwn(row, key) ? show(row[key]) : "");
  const columns = Object.keys(keys).map(key => [key, ...rows.map(row => cell(row, key))]);
  if (!wanted && !rows.every(hasFields))
    columns.push(["Values", ...rows.map(row => (hasFields(row) ? "" : show(row)))]);
  return [["(index)", ...Object.keys(data)], ...columns];
}

// What is no table is given back.
function drawTable(data, wanted, colors) {
  if (wanted !== undefined) checkArray(wanted, "properties");
  if (!isObject(data)) return data;
  function show(value) {
    const isLarge =
      isObject(value) && !Array.isArray(value) && !ArrayBuffer.isView(value) && Object.keys(value).length > 2;
    return binding.inspect(value, { depth: isLarge ? -1 : 0, maxArrayLength: 3, breakLength: Infinity, colors });
  }
  const columns = columnsOf(data, wanted, show);
  const widths = columns.map(cells => cells.reduce((widest, cell) => Math.max(widest, binding.displayWidth(cell)), 0));
  const rule = (left, middle, right) => left + widths.map(width => "─".repeat(width + 2)).join(middle) + right;
  const pad = (cell, width) => cell + " ".repeat(width - binding.displayWidth(cell));
  const [heading, ...rows] = columns[0].map(
    (_, row) => `│ ${columns.map((cells, index) => pad(cells[row], widths[index])).join(" │ ")} │`,
  );
  return [rule("┌", "┬", "┐"), heading, rule("├", "┼", "┤"), ...rows, rule("└", "┴", "┘")].join("\n");
}

module.exports = { drawTable };
