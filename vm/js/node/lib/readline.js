// Lines from a stream. A terminal does its own editing: there is no history and no completion.
const EventEmitter = require("events");
const { coded, withMissing } = require("internal/errors");
const { defineLazily } = require("internal/objects");
const { StringDecoder } = require("string_decoder");

class Interface extends EventEmitter {
  line = "";
  closed = false;
  #prompt;
  #onAnswer;
  #endedInReturn = false;
  #decoder = new StringDecoder();

  constructor(source, output) {
    super();
    const options = source?.input ? source : { input: source, output };
    Object.assign(this, { input: options.input, output: options.output, terminal: false });
    this.#prompt = options.prompt ?? "> ";
    const listeners = Object.entries({
      data: chunk => this.write(chunk),
      error: error => this.emit("error", error),
      end: () => {
        const last = this.line + this.#decoder.end();
        if (last !== "") this.emit("line", last);
        this.close();
      },
    });
    for (const [type, listener] of listeners) this.input.on(type, listener);
    this.once("close", () => listeners.forEach(([type, listener]) => this.input.removeListener(type, listener)));
    options.signal?.addEventListener("abort", () => this.close());
    this.input.resume();
  }

  getPrompt() {
    return this.#prompt;
  }
  setPrompt(prompt) {
    this.#prompt = prompt;
  }
  prompt() {
    this.#show(this.#prompt);
  }

  question(query, ...rest) {
    if (this.closed) throw coded(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");
    this.#onAnswer = rest.at(-1);
    this.#show(query);
  }

  write(data) {
    let text = this.#decoder.write(data ?? "");
    if (this.#endedInReturn && text.startsWith("\n")) text = text.slice(1);
    this.#endedInReturn = text.endsWith("\r");
    const lines = text.split(/\r\n?|\n/);
    lines[0] = this.line + lines[0];
    this.line = lines.pop();
    for (const line of lines) {
      const onAnswer = this.#onAnswer;
      this.#onAnswer = undefined;
      if (onAnswer) onAnswer(line);
      else this.emit("line", line);
    }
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
    this.pause().emit("close");
  }

  [Symbol.asyncIterator]() {
    return (async function* (events) {
      for await (const [line] of events) yield line;
    })(EventEmitter.on(this, "line", { close: ["close"] }));
  }

  #show(text) {
    this.input.resume();
    this.output?.write(text);
  }
}

module.exports = defineLazily(
  withMissing("readline", "emitKeypressEvents", {
    ...require("internal/cursor"),
    Interface,
    createInterface: (...values) => new Interface(...values),
  }),
  { promises: () => require("readline/promises") },
);
