// Turns what a terminal sends into `keypress` events. An escape sequence is taken to arrive in one piece.
const { StringDecoder } = require("string_decoder");

const isDecoded = Symbol("isDecoded");
const KEY = /\x1b{1,2}(?:\[\[?[\d;]*[@-~]|O\d*[A-Za-z])|\x1b?[^]/gu;
const SEQUENCE = /^\x1b(\x1b?)([[O])\[?(\d*)(?:;(\d+))?.*(.)$/;
const BY_LETTER = { A: "up", B: "down", C: "right", D: "left", E: "clear", F: "end", H: "home", Z: "tab" };
const BY_NUMBER = [undefined, "home", "insert", "delete", "end", "pageup", "pagedown", "home", "end"];
const FUNCTION_KEYS = { P: 1, Q: 2, R: 3, S: 4, 15: 5, 17: 6, 18: 7, 19: 8, 20: 9, 21: 10, 23: 11, 24: 12 };
const BY_CHARACTER = {
  "\r": "return",
  "\n": "enter",
  "\t": "tab",
  "\b": "backspace",
  "\x7f": "backspace",
  "\x1b": "escape",
  " ": "space",
};

function describeSequence([, escape, opener, number, modifiers = 1, last]) {
  const id = last === "~" ? number : last,
    bits = modifiers - 1;
  return {
    name: id in FUNCTION_KEYS ? `f${FUNCTION_KEYS[id]}` : (BY_LETTER[id] ?? BY_NUMBER[id] ?? "undefined"),
    ctrl: (bits & 4) !== 0,
    meta: (bits & 10) !== 0 || escape !== "",
    shift: (bits & 1) !== 0 || last === "Z",
    code: opener + (last === "~" ? number : "") + last,
  };
}

function describeCharacter(character, meta) {
  const key = { name: BY_CHARACTER[character], ctrl: false, meta, shift: /[A-Z]/.test(character) };
  if (key.name) return key;
  if (character <= "\x1a") return { ...key, name: String.fromCharCode(character.charCodeAt(0) + 96), ctrl: true };
  return { ...key, name: /[a-z\d]/i.test(character) ? character.toLowerCase() : undefined };
}

function emitKeys(stream, text) {
  for (const [sequence] of text.matchAll(KEY)) {
    const parts = sequence.length > 2 && SEQUENCE.exec(sequence),
      isEscaped = sequence.startsWith("\x1b");
    const key = parts ? describeSequence(parts) : describeCharacter(sequence.replace(/^\x1b(?!$)/, ""), isEscaped);
    stream.emit("keypress", isEscaped ? undefined : sequence, { sequence, ...key });
  }
}

// The stream flows only while something listens for its keys.
exports.emitKeypressEvents = stream => {
  if (stream[isDecoded]) return;
  stream[isDecoded] = true;
  const decoder = new StringDecoder();
  const onData = chunk => {
    if (stream.listenerCount("keypress") > 0) emitKeys(stream, decoder.write(chunk));
    else stream.removeListener("data", onData).on("newListener", onListener);
  };
  const onListener = type => type === "keypress" && stream.removeListener("newListener", onListener).on("data", onData);
  if (stream.listenerCount("keypress") > 0) stream.on("data", onData);
  else stream.on("newListener", onListener);
};
