// Lines from a stream. On a terminal they can be edited, but not completed.
const EventEmitter = require("events");
const { coded } = require("internal/errors");
const { emitKeypressEvents } = require("internal/keypress");
const { defineLazily } = require("internal/objects");
const { StringDecoder } = require("string_decoder");

const DEFAULT_HISTORY_SIZE = 30;

class Interface extends EventEmitter {
  line = "";
  cursor = 0;
  closed = false;
  #prompt;
  #question; // While it waits for an answer, its callback and the prompt that it has replaced.
  #editor;
  #endedInReturn = false;
  #decoder = new StringDecoder();

  constructor(source, output, completer, terminal) {
    super();
    const options = source?.input ? source : { input: source, output, terminal };
    Object.assign(this, { input: options.input, output: options.output, history: options.history ?? [] });
    this.terminal = Boolean(options.terminal ?? this.output?.isTTY);
    this.#prompt = options.prompt ?? "> ";
    const listeners = Object.entries({
      ...(this.terminal
        ? { keypress: (text, key) => this._ttyWrite(text, key) }
        : { data: chunk => this.#receive(chunk) }),
      error: error => this.emit("error", error),
      end: () => {
        const last = this.line + this.#decoder.end();
        if (last !== "") this.emit("line", last);
        this.close();
      },
    });
    if (this.terminal) {
      const LineEditor = require("internal/line_editor");
      this.#editor = new LineEditor(this, line => this.#accept(line), options.historySize ?? DEFAULT_HISTORY_SIZE);
      emitKeypressEvents(this.input);
      this.input.setRawMode?.(true);
    }
    for (const [type, listener] of listeners) this.input.on(type, listener);
    this.once("close", () => listeners.forEach(([type, listener]) => this.input.removeListener(type, listener)));
    options.signal?.addEventListener("abort", () => this.close());
    this.input.resume();
  }

  get columns() {
    return this.output?.columns || Infinity;
  }
  getPrompt() {
    return this.#prompt;
  }
  setPrompt(prompt) {
    this.#prompt = prompt;
  }
  getCursorPos() {
    return this.#editor?.positionAt(this.cursor) ?? { cols: binding.displayWidth(this.#prompt), rows: 0 };
  }
  _getCursorPos() {
    return this.getCursorPos();
  }
  clearLine() {
    this.#editor?.leaveLine();
  }

  prompt(keepsCursor) {
    this.input.resume();
    if (!keepsCursor) this.cursor = 0;
    if (this.#editor && process.env.TERM !== "dumb") this.#editor.redraw();
    else this._writeToOutput(this.#prompt);
  }

  question(query, ...rest) {
    if (this.closed) throw coded(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");
    const signal = rest[0]?.signal;
    if (signal?.aborted) return;
    const question = (this.#question = { onAnswer: rest.at(-1), prompt: this.#question?.prompt ?? this.#prompt });
    signal?.addEventListener("abort", () => this.#question === question && this.#endQuestion());
    this.#prompt = query;
    this.prompt();
  }

  write(data, key) {
    if (this.terminal) this._ttyWrite(data, key);
    else this.#receive(data);
  }

  // Packages replace these two, to hide a password or to take keys for themselves.
  _writeToOutput(text) {
    this.output?.write(text);
  }
  _ttyWrite(text, key) {
    this.#editor.press(text, key ?? undefined);
  }

  pause() {
    this.input.pause();
    this.emit("pause");
    return this;
  }

  resume() {
    this.input.resume();
    this.emit("resume");
    return this;
  }

  close() {
    if (this.closed) return;
    this.closed = true;
    if (this.terminal) this.input.setRawMode?.(false);
    this.pause().emit("close");
  }

  [Symbol.asyncIterator]() {
    return (async function* (events) {
      for await (const [line] of events) yield line;
    })(EventEmitter.on(this, "line", { close: ["close"] }));
  }

  #receive(data) {
    let text = this.#decoder.write(data ?? "");
    if (this.#endedInReturn && text.startsWith("\n")) text = text.slice(1);
    this.#endedInReturn = text.endsWith("\r");
    const lines = text.split(/\r\n?|\n/);
    lines[0] = this.line + lines[0];
    this.line = lines.pop();
    for (const line of lines) this.#accept(line);
  }

  #accept(line) {
    if (this.#question) this.#endQuestion()(line);
    else this.emit("line", line);
  }

  #endQuestion() {
    const { onAnswer, prompt } = this.#question;
    [this.#question, this.#prompt] = [undefined, prompt];
    return onAnswer;
  }
}

module.exports = defineLazily(
  {
    ...require("internal/cursor"),
    emitKeypressEvents,
    Interface,
    createInterface: (...values) => new Interface(...values),
  },
  { promises: () => require("readline/promises") },
);
