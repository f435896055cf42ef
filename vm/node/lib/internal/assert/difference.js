// The lines in which two texts differ. A step is a mark, which is " ", "+" or "-", and a line.

const MAX_TABLE_SIZE = 4_000_000;
const KEPT_OF_SHARED_RUN = 4;

// A line does not differ just because an entry follows it.
const withoutComma = line => (line.endsWith(",") ? line.slice(0, -1) : line);

// For each pair of places, the length of the longest sequence that both have from there on.
function sharedLengths(left, right) {
  const table = Array.from({ length: left.length + 1 }, () => new Uint32Array(right.length + 1));
  for (let row = left.length - 1; row >= 0; row--) {
    for (let column = right.length - 1; column >= 0; column--) {
      const isSame = left[row] === right[column];
      table[row][column] = isSame
        ? table[row + 1][column + 1] + 1
        : Math.max(table[row + 1][column], table[row][column + 1]);
    }
  }
  return table;
}

// The marks that lead through both lists. If they are too long to align, all that lies between their ends differs.
function align(left, right) {
  const shorter = Math.min(left.length, right.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && left[head] === right[head]) head++;
  while (head + tail < shorter && left.at(-1 - tail) === right.at(-1 - tail)) tail++;
  [left, right] = [left, right].map(lines => lines.slice(head, lines.length - tail));

  let marks = " ".repeat(head);
  let [row, column] = [0, 0];
  const table = left.length * right.length <= MAX_TABLE_SIZE && sharedLengths(left, right);
  while (table && row < left.length && column < right.length) {
    const mark = left[row] === right[column] ? " " : table[row + 1][column] >= table[row][column + 1] ? "+" : "-";
    marks += mark;
    if (mark !== "-") row++;
    if (mark !== "+") column++;
  }
  return marks + "+".repeat(left.length - row) + "-".repeat(right.length - column) + " ".repeat(tail);
}

// Gives the marked lines, and whether any that both have were left out.
exports.difference = (actual, expected, paint) => {
  const [left, right] = [actual.split("\n"), expected.split("\n")];
  const lines = [];
  let hasSkipped = false;
  for (const [run] of align(left.map(withoutComma), right.map(withoutComma)).matchAll(/(.)\1*/g)) {
    const [mark] = run;
    const [ours, theirs] = [
      left.splice(0, mark === "-" ? 0 : run.length),
      right.splice(0, mark === "+" ? 0 : run.length),
    ];
    if (mark !== " ") {
      for (const line of mark === "+" ? ours : theirs) lines.push(`${paint(mark)} ${line}`);
      continue;
    }
    const shared = ours.map((line, index) => `  ${line.length < theirs[index].length ? theirs[index] : line}`);
    const isLast = left.length === 0 && right.length === 0;
    if (shared.length > KEPT_OF_SHARED_RUN + (isLast ? 0 : 1)) {
      shared.splice(isLast ? 1 : 2, shared.length - KEPT_OF_SHARED_RUN, paint("..."));
      hasSkipped = true;
    }
    lines.push(...shared);
  }
  return { lines, hasSkipped };
};
