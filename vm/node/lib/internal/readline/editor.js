// Edits the `line` of an Interface on a terminal, with the usual keys of Emacs.
const { clearScreenDown, cursorTo } = require("internal/cursor");
const { recall, remember } = require("internal/readline/history");
const { isLastKey } = require("internal/readline/keys");
const { leaveLine, moveTo } = require("internal/readline/screen");

const MAX_KILLED = 32;
const MAX_UNDO_STEPS = 2048;

// The name of the method for each key.
const PLAIN_KEYS = {
  __proto__: null,
  return: "finish",
  enter: "finish",
  tab: "complete",
  backspace: "deleteLeft",
  delete: "deleteRight",
  left: "goLeft",
  right: "goRight",
  home: "goHome",
  end: "goToEnd",
  up: "recallOlder",
  down: "recallNewer",
};
const CONTROL_KEYS = {
  __proto__: null,
  a: "goHome",
  b: "goLeft",
  c: "interrupt",
  d: "deleteOrClose",
  e: "goToEnd",
  f: "goRight",
  h: "deleteLeft",
  k: "killToEnd",
  l: "clearScreen",
  n: "recallNewer",
  p: "recallOlder",
  u: "killToStart",
  w: "deleteWordLeft",
  y: "yank",
  z: "suspend",
  backspace: "deleteWordLeft",
  delete: "deleteWordRight",
  left: "goWordLeft",
  right: "goWordRight",
};
const CONTROL_SHIFT_KEYS = { __proto__: null, backspace: "killToStart", delete: "killToEnd" };
const META_KEYS = {
  __proto__: null,
  b: "goWordLeft",
  d: "deleteWordRight",
  f: "goWordRight",
  y: "yankOlder",
  backspace: "deleteWordLeft",
  delete: "deleteWordRight",
};
const BY_SEQUENCE = { __proto__: null, "\x1f": "undo", "\x1e": "redo" };

function actionFor({ name, ctrl, meta, shift, sequence }) {
  if (sequence in BY_SEQUENCE) return BY_SEQUENCE[sequence];
  if (ctrl) return (shift ? CONTROL_SHIFT_KEYS : CONTROL_KEYS)[name];
  return meta ? META_KEYS[name] : name === "escape" ? undefined : (PLAIN_KEYS[name] ?? "type");
}

class Editor {
  #owner;
  #accept;
  #lastAction;
  #returnTime = NaN; // Of the last key, if it was Return.
  #searchPrefix = null; // What had been typed when the walk through the history began.
  #killed = [];
  #yankedIndex = 0;
  #undoSteps = [];
  #redoSteps = [];

  constructor(owner, accept) {
    this.#owner = owner;
    this.#accept = accept;
  }

  press(text, key) {
    const owner = this.#owner;
    const isSecondHalf = key.name === "enter" && Date.now() - this.#returnTime <= owner.crlfDelay;
    this.#returnTime = key.name === "return" ? Date.now() : NaN;
    const action = actionFor(key);
    if (isSecondHalf || action === undefined) return;
    const searches = (key.name === "up" || key.name === "down") && !key.shift;
    this.#searchPrefix = searches ? (this.#searchPrefix ?? owner.line.slice(0, owner.cursor)) : null;
    if (!searches && owner.historyIndex === owner.history.length) owner.historyIndex = -1;

    const before = { line: owner.line, cursor: owner.cursor };
    const steps = this.#undoSteps; // If the line is finished, the next one gets a list of its own.
    this[action](text);
    this.#lastAction = action;
    if (owner.line === before.line || action === "undo" || action === "redo") return;
    if (steps.push(before) > MAX_UNDO_STEPS) steps.shift();
  }

  get #left() {
    const { line, cursor } = this.#owner;
    return Math.max(cursor - (line.codePointAt(cursor - 2) > 0xffff ? 2 : 1), 0);
  }
  get #right() {
    const { line, cursor } = this.#owner;
    return Math.min(cursor + (line.codePointAt(cursor) > 0xffff ? 2 : 1), line.length);
  }
  get #wordStart() {
    const { line, cursor } = this.#owner;
    const backwards = line.slice(0, cursor).split("").reverse().join("");
    return cursor - /^\s*(?:\w+|[^\w\s]+)?/.exec(backwards)[0].length;
  }
  get #wordEnd() {
    const { line, cursor } = this.#owner;
    return cursor + /^(?:\w+|[^\w\s]+)?\s*/.exec(line.slice(cursor))[0].length;
  }

  #replace(start, end, text = "") {
    const owner = this.#owner;
    if (start === end && text === "") return;
    owner.line = owner.line.slice(0, start) + text + owner.line.slice(end);
    owner.cursor = start + text.length;
    owner._refreshLine();
  }

  #kill(start, end) {
    const text = this.#owner.line.slice(start, end);
    if (text !== "" && text !== this.#killed[0] && this.#killed.unshift(text) > MAX_KILLED) this.#killed.pop();
    this.#yankedIndex = 0;
    this.#replace(start, end);
  }

  #restore(from, to) {
    if (from.length === 0) return;
    to.push({ line: this.#owner.line, cursor: this.#owner.cursor });
    Object.assign(this.#owner, from.pop())._refreshLine();
  }

  type(text) {
    if (typeof text !== "string") return;
    text.split(/\r\n?|\n/).forEach((part, index) => {
      if (index > 0) this.finish();
      if (part !== "") this.#owner._insertString(part);
    });
  }
  finish() {
    const line = remember(this.#owner);
    [this.#undoSteps, this.#redoSteps] = [[], []];
    leaveLine(this.#owner);
    this.#accept(line);
  }
  // A Tab in the middle of pasted text is only a Tab.
  complete(text) {
    if (!this.#owner.completer || this.#owner[isLastKey] === false) return this.type(text);
    require("internal/readline/completion").complete(this.#owner, this.#lastAction === "complete");
  }

  goLeft() {
    moveTo(this.#owner, this.#left);
  }
  goRight() {
    moveTo(this.#owner, this.#right);
  }
  goWordLeft() {
    moveTo(this.#owner, this.#wordStart);
  }
  goWordRight() {
    moveTo(this.#owner, this.#wordEnd);
  }
  goHome() {
    moveTo(this.#owner, 0);
  }
  goToEnd() {
    moveTo(this.#owner, Infinity);
  }

  deleteLeft() {
    this.#replace(this.#left, this.#owner.cursor);
  }
  deleteRight() {
    this.#replace(this.#owner.cursor, this.#right);
  }
  deleteWordLeft() {
    this.#replace(this.#wordStart, this.#owner.cursor);
  }
  deleteWordRight() {
    this.#replace(this.#owner.cursor, this.#wordEnd);
  }
  deleteOrClose() {
    if (this.#owner.line === "") this.#owner.close();
    else this.deleteRight();
  }
  killToStart() {
    this.#kill(0, this.#owner.cursor);
  }
  killToEnd() {
    this.#kill(this.#owner.cursor, this.#owner.line.length);
  }
  yank() {
    if (this.#killed.length > 0) this.#owner._insertString(this.#killed[this.#yankedIndex]);
  }
  yankOlder() {
    if (!this.#lastAction?.startsWith("yank") || this.#killed.length < 2) return;
    const { cursor } = this.#owner;
    const start = cursor - this.#killed[this.#yankedIndex].length;
    this.#yankedIndex = (this.#yankedIndex + 1) % this.#killed.length;
    this.#replace(start, cursor, this.#killed[this.#yankedIndex]);
  }
  undo() {
    this.#restore(this.#undoSteps, this.#redoSteps);
  }
  redo() {
    this.#restore(this.#redoSteps, this.#undoSteps);
  }

  recallOlder() {
    recall(this.#owner, 1, this.#searchPrefix ?? "");
  }
  recallNewer() {
    recall(this.#owner, -1, this.#searchPrefix ?? "");
  }

  clearScreen() {
    cursorTo(this.#owner.output, 0, 0);
    clearScreenDown(this.#owner.output);
    this.#owner._refreshLine();
  }
  interrupt() {
    if (!this.#owner.emit("SIGINT")) this.#owner.close();
  }
  suspend() {
    const owner = this.#owner;
    if (owner.emit("SIGTSTP")) return;
    process.once("SIGCONT", () => {
      if (!owner.paused) owner.pause().emit("SIGCONT");
      owner._setRawMode(true);
      owner._refreshLine();
    });
    owner._setRawMode(false);
    process.kill(process.pid, "SIGTSTP");
  }
}

module.exports = { Editor };
