// Lines from a stream. On a terminal they can be edited, recalled and completed: see lib/internal/readline.
const EventEmitter = require("events");
const {
  abortError,
  checkArray,
  checkNumber,
  checkSignal,
  checkType,
  checkUint32,
  coded,
  invalidValue,
} = require("internal/errors");
const { emitDirectly } = require("internal/events/dispatch");
const { customPromisify, defineLazily, extend } = require("internal/objects");
const { StringDecoder } = require("string_decoder");

const MIN_CRLF_DELAY = 100;
const MAX_WAITING_LINES = 1024;

const internals = Symbol("internals");
const screen = () => require("internal/readline/screen");
const emitKeypressEvents = (stream, owner) => require("internal/readline/keys").emitKeypressEvents(stream, owner);

function readOptions(options) {
  const { completer, crlfDelay, escapeCodeTimeout = 500, history = [], historySize = 30, tabSize = 8 } = options;
  if (completer !== undefined && typeof completer !== "function") throw invalidValue("completer", completer);
  if (!Number.isFinite(escapeCodeTimeout)) throw invalidValue("input.escapeCodeTimeout", escapeCodeTimeout);
  return {
    input: options.input,
    output: options.output,
    terminal: Boolean(options.terminal ?? options.output?.isTTY),
    completer,
    crlfDelay: Math.max(MIN_CRLF_DELAY, crlfDelay || 0),
    escapeCodeTimeout,
    history: checkArray(history, "history"),
    historySize: checkNumber(historySize, "historySize", 0),
    historyIndex: -1,
    removeHistoryDuplicates: Boolean(options.removeHistoryDuplicates),
    tabSize: checkUint32(tabSize, "tabSize", 1),
    line: "",
    cursor: 0,
    _prompt: options.prompt ?? "> ",
  };
}

function Interface(source, output, completer, terminal) {
  if (!(this instanceof Interface)) return new Interface(source, output, completer, terminal);
  EventEmitter.call(this);
  const options = source?.input ? source : { input: source, output, completer, terminal };
  if (options.signal) checkSignal(options.signal);
  Object.assign(this, readOptions(options));
  const state = {
    decoder: new StringDecoder("utf8"),
    unfinished: "", // The start of a line whose end has not come.
    returnTime: NaN, // When the last chunk came, if it ended in a carriage return.
    question: null, // While it waits for an answer, its callback and the prompt that it has replaced.
    editor: null,
    iterator: null,
  };
  Object.defineProperty(this, internals, { value: state });
  connect(this, state);
  if (options.signal) {
    const listening = EventEmitter.addAbortListener(options.signal, () => this.close());
    this.once("close", listening[Symbol.dispose]);
  }
  this.input.resume();
}

function connect(self, state) {
  const { input, output } = self;
  function onEnd() {
    const last = self.terminal ? self.line : state.unfinished + state.decoder.end();
    if (last !== "") self.emit("line", last);
    self.close();
  }
  const links = [
    [input, "error", error => self.emit("error", error)],
    [input, "end", onEnd],
  ];
  if (self.terminal) {
    state.editor = new (require("internal/readline/editor").Editor)(self, line => accept(self, state, line));
    emitKeypressEvents(input, self);
    links.push([input, "keypress", (text, key) => self._ttyWrite(text, key)]);
    if (output) links.push([output, "resize", () => self._refreshLine()]);
    self._setRawMode(true);
  } else {
    links.push([input, "data", chunk => receive(self, chunk)]);
  }
  for (const [emitter, type, listener] of links) emitter.on(type, listener);
  self.once("close", () => links.forEach(([emitter, type, listener]) => emitter.removeListener(type, listener)));
}

function receive(self, data) {
  if (data === undefined) return;
  const state = self[internals];
  let text = state.decoder.write(data);
  if (text === "") return;
  if (text[0] === "\n" && Date.now() - state.returnTime <= self.crlfDelay) text = text.slice(1);
  state.returnTime = text.endsWith("\r") ? Date.now() : NaN;
  const lines = text.split(text.includes("\r") ? /\r\n?|\n/ : "\n");
  lines[0] = state.unfinished + lines[0];
  state.unfinished = lines.pop();
  acceptAll(self, state, lines);
}

// This loop is hot. In a function of its own, it is optimized without the rest of `receive`, and so sooner.
function acceptAll(self, state, lines) {
  for (let index = 0; index < lines.length; index++) accept(self, state, lines[index]);
}

function endQuestion(self) {
  const { onAnswer, prompt } = self[internals].question;
  self[internals].question = null;
  self.setPrompt(prompt);
  return onAnswer;
}

function accept(self, state, line) {
  if (state.question) endQuestion(self)(line);
  else emitDirectly(self, "line", self._events.line, line);
}

function ask(self, query, signal, onAnswer, onAbort) {
  const state = self[internals];
  if (self.closed) throw coded(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");
  if (signal && checkSignal(signal).aborted) return onAbort();
  if (state.question) return self.prompt();
  function cancel() {
    endQuestion(self);
    self.clearLine();
    onAbort();
  }
  const listening = signal && EventEmitter.addAbortListener(signal, cancel);
  function answer(line) {
    listening?.[Symbol.dispose]();
    onAnswer(line);
  }
  state.question = { onAnswer: answer, prompt: self.getPrompt() };
  self.setPrompt(query);
  self.prompt();
}

extend(Interface, EventEmitter, {
  get columns() {
    return this.output?.columns || Infinity;
  },
  getPrompt() {
    return this._prompt;
  },
  setPrompt(prompt) {
    this._prompt = prompt;
  },
  getCursorPos() {
    return screen().positionAfter(this._prompt + this.line.slice(0, this.cursor), this);
  },
  clearLine() {
    screen().leaveLine(this);
  },

  prompt(keepsCursor) {
    this.resume();
    if (!this.terminal || process.env.TERM === "dumb") return this._writeToOutput(this._prompt);
    if (!keepsCursor) this.cursor = 0;
    this._refreshLine();
  },
  question(query, options, callback) {
    if (typeof options === "function") [options, callback] = [{}, options];
    if (typeof callback === "function") ask(this, query, options?.signal, callback, () => {});
  },
  write(data, key) {
    this.resume();
    if (this.terminal) this._ttyWrite(data, key);
    else receive(this, data);
  },

  pause() {
    if (this.paused) return this;
    this.input.pause();
    this.paused = true;
    this.emit("pause");
    return this;
  },
  resume() {
    if (!this.paused) return this;
    this.input.resume();
    this.paused = false;
    this.emit("resume");
    return this;
  },
  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this._setRawMode(false);
    this.closed = true;
    this.emit("close");
  },

  [Symbol.asyncIterator]() {
    const options = { close: ["close"], highWaterMark: MAX_WAITING_LINES };
    return (this[internals].iterator ??= require("internal/events/waiting").iterate(this, "line", options, true));
  },

  // Packages call and replace these, to hide a password or to take keys for themselves.
  _writeToOutput(text) {
    checkType(text, "stringToWrite", "string");
    this.output?.write(text);
  },
  _ttyWrite(text, key) {
    this[internals].editor.press(text, key ?? {});
  },
  _setRawMode(isRaw) {
    this.input.setRawMode?.(isRaw);
  },
  _refreshLine() {
    screen().redraw(this);
  },
  _insertString(text) {
    screen().insert(this, text);
  },
  _moveCursor(distance) {
    screen().moveTo(this, this.cursor + distance);
  },
  _getCursorPos() {
    return this.getCursorPos();
  },
});

Interface.prototype.question[customPromisify] = function question(query, options) {
  return new Promise((resolve, reject) => {
    ask(this, query, options?.signal, resolve, () => reject(abortError(options.signal)));
  });
};

function createInterface(...values) {
  return new Interface(...values);
}

module.exports = defineLazily(
  {
    ...require("internal/cursor"),
    createInterface,
    emitKeypressEvents,
    Interface,
  },
  { promises: () => require("readline/promises") },
);
