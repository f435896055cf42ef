// Edits the `line` of a readline Interface on a terminal, with the usual keys of Emacs and a history.
const { clearScreenDown, cursorTo, moveCursor } = require("internal/cursor");

const KEY_NAMES = { a: "home", b: "left", e: "end", f: "right", h: "backspace", n: "down", p: "up" }; // With Control.

class LineEditor {
  #owner;
  #accept;
  #historySize;
  #recalled = -1; // The place in the history of the line that is shown.
  #row = 0; // Of the cursor, from the prompt's first.
  #lastKey;

  constructor(owner, accept, historySize) {
    [this.#owner, this.#accept, this.#historySize] = [owner, accept, historySize];
  }

  // Where the cursor is once the prompt and so much of the line have been written.
  positionAt(end) {
    const { columns, line } = this.#owner;
    const widths = (this.#owner.getPrompt() + line.slice(0, end)).split("\n").map(binding.displayWidth),
      last = widths.pop();
    const above = widths.reduce((rows, width) => rows + (Math.ceil(width / columns) || 1), 0);
    return { cols: last % columns, rows: above + Math.floor(last / columns) };
  }

  redraw() {
    const { output, line, cursor } = this.#owner;
    const end = this.positionAt(line.length),
      place = this.positionAt(cursor);
    if (this.#row > 0) moveCursor(output, 0, -this.#row);
    cursorTo(output, 0);
    clearScreenDown(output);
    this.#owner._writeToOutput(this.#owner.getPrompt() + line);
    if (end.cols === 0) this.#owner._writeToOutput(" "); // So that the terminal begins the next row.
    cursorTo(output, place.cols);
    if (end.rows > place.rows) moveCursor(output, 0, place.rows - end.rows);
    this.#row = place.rows;
  }

  leaveLine() {
    this.#moveTo(this.#owner.line.length);
    this.#owner._writeToOutput("\r\n");
    Object.assign(this.#owner, { line: "", cursor: 0 });
    this.#row = 0;
  }

  press(text, { name, ctrl, meta } = {}) {
    const previous = this.#lastKey;
    this.#lastKey = name;
    if (name === "enter" && previous === "return") return;
    const { line, cursor } = this.#owner;
    const wordStart = line.slice(0, cursor).search(/(?:\w+|[^\w\s]+)?\s*$/),
      wordEnd = cursor + /^(?:\w+|[^\w\s]+)?\s*/.exec(line.slice(cursor))[0].length;
    const before = Math.max(cursor - (line.codePointAt(cursor - 2) > 0xffff ? 2 : 1), 0),
      after = Math.min(cursor + (line.codePointAt(cursor) > 0xffff ? 2 : 1), line.length);
    const plainActions = {
      return: () => this.#finish(),
      enter: () => this.#finish(),
      backspace: () => this.#replace(before, cursor),
      delete: () => this.#replace(cursor, after),
      left: () => this.#moveTo(before),
      right: () => this.#moveTo(after),
      home: () => this.#moveTo(0),
      end: () => this.#moveTo(line.length),
      up: () => this.#recall(this.#recalled + 1),
      down: () => this.#recall(this.#recalled - 1),
    };
    const wordActions = {
      b: () => this.#moveTo(wordStart),
      f: () => this.#moveTo(wordEnd),
      d: () => this.#replace(cursor, wordEnd),
      backspace: () => this.#replace(wordStart, cursor),
    };
    const controlActions = {
      c: () => this.#owner.emit("SIGINT") || this.#owner.close(),
      d: () => (line === "" ? this.#owner.close() : plainActions.delete()),
      k: () => this.#replace(cursor, line.length),
      u: () => this.#replace(0, cursor),
      w: wordActions.backspace,
      left: wordActions.b,
      right: wordActions.f,
    };
    if (ctrl) (controlActions[name] ?? plainActions[KEY_NAMES[name]])?.();
    else if (meta) wordActions[name]?.();
    else if (name in plainActions) plainActions[name]();
    else if (text) this.#type(text);
  }

  #type(text) {
    text.split(/\r\n?|\n/).forEach((part, index) => {
      if (index > 0) this.#finish();
      this.#replace(this.#owner.cursor, this.#owner.cursor, part);
    });
  }

  #replace(start, end, text = "") {
    const { line } = this.#owner;
    Object.assign(this.#owner, { line: line.slice(0, start) + text + line.slice(end), cursor: start + text.length });
    if (start === line.length && this.positionAt(Infinity).rows === this.#row) this.#owner._writeToOutput(text);
    else this.redraw();
  }

  #moveTo(cursor) {
    if (cursor === this.#owner.cursor) return;
    this.#owner.cursor = cursor;
    this.redraw();
  }

  #recall(place) {
    const { history, line } = this.#owner;
    if (place < -1 || place >= history.length) return;
    this.#recalled = place;
    this.#replace(0, line.length, history[place]);
  }

  #finish() {
    const { history, line } = this.#owner;
    if (line.trim() !== "" && line !== history[0] && this.#historySize > 0) {
      history.unshift(line);
      history.splice(this.#historySize);
      this.#owner.emit("history", history);
    }
    this.#recalled = -1;
    this.leaveLine();
    this.#accept(line);
  }
}

module.exports = LineEditor;
