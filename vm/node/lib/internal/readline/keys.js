// Turns what a terminal sends into `keypress` events.
/* eslint-disable no-control-regex */
const { StringDecoder } = require("string_decoder");

const DEFAULT_ESCAPE_TIMEOUT = 500;
const isDecoded = Symbol("isDecoded");
const isLastKey = Symbol("isLastKey"); // On an Interface: false while more keys of the same chunk follow.

// One key: a sequence that starts with CSI or SS3, or a character. Either may have an ESC more, for Meta.
const KEY = /\x1b{1,2}(?:\[\[?\d{0,3}(?:;\d?)?|O\d?)[^]|\x1b{0,2}[^]/uy;
const UNFINISHED = /\x1b{1,2}(?:\[\[?\d{0,3}(?:;\d?)?|O\d?)?$/y;
const SEQUENCE = /^\x1b{1,2}(\[\[?|O)(\d*)(?:;(\d?))?([^])$/u;

const BY_LETTER = { A: "up", B: "down", C: "right", D: "left", E: "clear", F: "end", H: "home", Z: "tab" };
const BY_NUMBER = [undefined, "home", "insert", "delete", "end", "pageup", "pagedown", "home", "end"];
const FUNCTION_KEY_NUMBERS = [11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24];
const PASTE_MARKS = { 200: "paste-start", 201: "paste-end" };
const BY_CHARACTER = {
  "\r": "return",
  "\n": "enter",
  "\t": "tab",
  "\b": "backspace",
  "\x7f": "backspace",
  "\x1b": "escape",
  " ": "space",
};

const functionKey = index => (index < 0 ? undefined : `f${index + 1}`);

// The modifiers are a number, which is one more than their bits. rxvt tells them by the last character instead.
function describeSequence([, opener, number, modifiers, last]) {
  const isNumbered = "~^$".includes(last) || (number.length > 1 && modifiers === undefined);
  const bits = Number(modifiers || (isNumbered ? 1 : number || 1)) - 1;
  const isLowerArrow = !isNumbered && last >= "a" && last <= "e";
  let name;
  if ("~^$".includes(last)) {
    name = BY_NUMBER[number] ?? PASTE_MARKS[number] ?? functionKey(FUNCTION_KEY_NUMBERS.indexOf(Number(number)));
  } else if (!isNumbered) {
    name = opener === "[[" ? functionKey("ABCDE".indexOf(last)) : functionKey("PQRS".indexOf(last));
    name ??= BY_LETTER[isLowerArrow ? last.toUpperCase() : last];
  }
  return {
    name: name ?? "undefined",
    ctrl: (bits & 4) !== 0 || last === "^" || (isLowerArrow && opener === "O"),
    meta: (bits & 10) !== 0,
    shift: (bits & 1) !== 0 || last === "$" || last === "Z" || (isLowerArrow && opener === "["),
    code: opener + (isNumbered ? number : "") + last,
  };
}

function describeCharacter(character, meta) {
  const key = { name: BY_CHARACTER[character], ctrl: false, meta, shift: /[A-Z]/.test(character) };
  if (key.name) return key;
  if (character <= "\x1a" && !meta)
    return { ...key, name: String.fromCharCode(character.charCodeAt(0) + 96), ctrl: true };
  return { ...key, name: /[a-z\d]/i.test(character) ? character.toLowerCase() : undefined };
}

function emitKey(stream, sequence) {
  const parts = SEQUENCE.exec(sequence);
  const isEscaped = sequence.startsWith("\x1b");
  const key = parts ? describeSequence(parts) : describeCharacter(sequence.replace(/^\x1b{1,2}(?!$)/, ""), isEscaped);
  stream.emit("keypress", isEscaped ? undefined : sequence, { sequence, ...key });
}

class KeyDecoder {
  #decoder = new StringDecoder("utf8");
  #pending = ""; // What has arrived and has not been emitted.
  #timer;

  constructor(stream, owner) {
    this.stream = stream;
    this.owner = owner;
  }

  // ESC may be a key, or the start of a sequence that is still on its way. Only time can tell.
  receive(chunk) {
    clearTimeout(this.#timer);
    const text = this.#pending + this.#decoder.write(chunk);
    this.#pending = "";
    for (let place = 0; place < text.length;) {
      UNFINISHED.lastIndex = KEY.lastIndex = place;
      if (UNFINISHED.test(text)) {
        this.#pending = text.slice(place);
        break;
      }
      const [sequence] = KEY.exec(text);
      place += sequence.length;
      if (this.owner) this.owner[isLastKey] = place === text.length;
      emitKey(this.stream, sequence);
    }
    if (!this.#pending.endsWith("\x1b")) return;
    this.#timer = setTimeout(() => this.#giveUp(), this.owner?.escapeCodeTimeout ?? DEFAULT_ESCAPE_TIMEOUT);
  }

  #giveUp() {
    const sequence = this.#pending;
    this.#pending = "";
    emitKey(this.stream, sequence);
  }
}

// The stream flows only while something listens for its keys.
function emitKeypressEvents(stream, owner) {
  if (stream[isDecoded]) return;
  stream[isDecoded] = true;
  const decoder = new KeyDecoder(stream, owner);
  function onData(chunk) {
    if (stream.listenerCount("keypress") > 0) return decoder.receive(chunk);
    stream.removeListener("data", onData);
    stream.on("newListener", onListener);
  }
  function onListener(type) {
    if (type !== "keypress") return;
    stream.removeListener("newListener", onListener);
    stream.on("data", onData);
  }
  if (stream.listenerCount("keypress") > 0) stream.on("data", onData);
  else stream.on("newListener", onListener);
}

module.exports = { emitKeypressEvents, isLastKey };
