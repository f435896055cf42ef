// Shows the prompt and the line of an Interface on a terminal, where they may wrap over several rows.
const { clearScreenDown, cursorTo, moveCursor } = require("internal/cursor");

// Where the cursor is once the text has been written.
function positionAfter(text, { columns, tabSize }) {
  let rows = 0;
  let offset = 0;
  for (const character of require("util").stripVTControlCharacters(text)) {
    if (character === "\n") {
      rows += Math.ceil(offset / columns) || 1;
      offset = 0;
    } else if (character === "\t") {
      offset += tabSize - (offset % tabSize);
    } else {
      const width = binding.displayWidth(character);
      // A wide character does not start in the last column.
      offset += width === 2 && (offset + 1) % columns === 0 ? 3 : width;
    }
  }
  return { cols: offset % columns, rows: rows + Math.floor(offset / columns) };
}

// The owner's `prevRows` is the row of the cursor, from the prompt's first.
function redraw(owner) {
  const { output } = owner;
  const text = owner.getPrompt() + owner.line;
  const end = positionAfter(text, owner);
  const place = owner.getCursorPos();
  moveCursor(output, 0, -(owner.prevRows || 0));
  cursorTo(output, 0);
  clearScreenDown(output);
  owner._writeToOutput(text);
  if (end.cols === 0) owner._writeToOutput(" "); // So that the terminal begins the next row.
  cursorTo(output, place.cols);
  moveCursor(output, 0, place.rows - end.rows);
  owner.prevRows = place.rows;
}

function moveTo(owner, cursor) {
  const before = owner.getCursorPos();
  owner.cursor = Math.max(0, Math.min(cursor, owner.line.length));
  const after = owner.getCursorPos();
  if (before.rows === after.rows) moveCursor(owner.output, after.cols - before.cols, 0);
  else owner._refreshLine();
}

function insert(owner, text) {
  const { line, cursor } = owner;
  const { rows } = owner.getCursorPos();
  owner.line = line.slice(0, cursor) + text + line.slice(cursor);
  owner.cursor += text.length;
  if (cursor < line.length || owner.getCursorPos().rows > rows) owner._refreshLine();
  else owner._writeToOutput(text);
}

function leaveLine(owner) {
  moveTo(owner, Infinity);
  owner._writeToOutput("\r\n");
  Object.assign(owner, { line: "", cursor: 0, prevRows: 0 });
}

module.exports = { insert, leaveLine, moveTo, positionAfter, redraw };
