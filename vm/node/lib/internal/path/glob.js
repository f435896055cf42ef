// `path.matchesGlob`: the patterns of bash, with braces, "**" and the extended groups. A wildcard does not match a dot
// at the start of a name.
const { checkType, outOfRange } = require("internal/errors");

const MAX_EXPANSIONS = 100_000;

// Where the bracket that opens at `start` closes, and the parts between its separators. Undefined if it does not close.
function readGroup(text, start, [open, separator, close]) {
  const parts = [];
  for (let index = start, depth = 0, partStart = start + 1; index < text.length; index++) {
    if (text[index] === open) depth++;
    if (depth === 1 && (text[index] === separator || text[index] === close)) {
      parts.push(text.slice(partStart, index));
      partStart = index + 1;
    }
    if (text[index] === close && --depth === 0) return { parts, end: index + 1 };
  }
  return undefined;
}

function checkCount(count) {
  if (count > MAX_EXPANSIONS) throw outOfRange("pattern", `one with at most ${MAX_EXPANSIONS} alternatives`, count);
  return count;
}

// The items of "1..10", "01..10..3" or "a..e". Undefined for other text.
function expandSequence(text) {
  const match = /^(-?\d+)\.\.(-?\d+)(?:\.\.-?(\d+))?$/.exec(text) ?? /^([a-z])\.\.([a-z])(?:\.\.-?(\d+))?$/i.exec(text);
  if (!match) return undefined;
  const bounds = match.slice(1, 3);
  const isNumeric = /\d/.test(bounds[0]);
  const [first, last] = bounds.map(bound => (isNumeric ? Number(bound) : bound.charCodeAt(0)));
  const step = (Number(match[3]) || 1) * (first <= last ? 1 : -1);
  const width = bounds.some(bound => /^0\d/.test(bound)) ? Math.max(bounds[0].length, bounds[1].length) : 0;
  const show = item => (isNumeric ? String(item).padStart(width, "0") : String.fromCharCode(item));
  const length = checkCount(Math.floor((last - first) / step) + 1);
  return Array.from({ length }, (_, index) => show(first + index * step));
}

function expandBraces(pattern, results = []) {
  for (let start = pattern.indexOf("{"); start >= 0; start = pattern.indexOf("{", start + 1)) {
    const group = readGroup(pattern, start, "{,}");
    const choices = group && (group.parts.length > 1 ? group.parts : expandSequence(group.parts[0]));
    if (!choices) continue;
    for (const choice of choices) expandBraces(pattern.slice(0, start) + choice + pattern.slice(group.end), results);
    return results;
  }
  checkCount(results.push(pattern));
  return results;
}

const NAMED_CLASSES = {
  alnum: "\\p{L}\\p{Nd}",
  alpha: "\\p{L}",
  ascii: "\\0-\\x7f",
  blank: "\\p{Zs}\\t",
  cntrl: "\\p{Cc}",
  digit: "\\p{Nd}",
  graph: "\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}",
  lower: "\\p{Ll}",
  print: "\\P{C}",
  punct: "\\p{P}",
  space: "\\s",
  upper: "\\p{Lu}",
  word: "\\p{L}\\p{Nd}\\p{Pc}",
  xdigit: "0-9A-Fa-f",
};

const quote = character => `\\u{${character.codePointAt(0).toString(16)}}`;

function translateClass(negation, members) {
  const source = members.replace(/\[:(\w+):\]|(.)-(.)|./gsu, (member, name, first, last) => {
    if (name) return Object.hasOwn(NAMED_CLASSES, name) ? NAMED_CLASSES[name] : "";
    if (first) return first.codePointAt(0) <= last.codePointAt(0) ? `${quote(first)}-${quote(last)}` : "";
    return quote(member);
  });
  return `[${negation ? "^" : ""}${source}]`;
}

// The source of a RegExp for the pattern of one name, or for a part of it.
function translate(pattern, isAtStart) {
  if (pattern === "") return "";
  const noDot = isAtStart ? "(?!\\.)" : "";
  const rest = length => translate(pattern.slice(length), false);
  const group = /^[?*+@!]\(/.test(pattern) && readGroup(pattern, 1, "(|)");
  if (group) {
    const choices = `(?:${group.parts.map(part => translate(part, isAtStart)).join("|")})`;
    const after = rest(group.end);
    return pattern[0] === "!"
      ? `(?!${choices}${after}$)${noDot}.*${after}`
      : choices + pattern[0].replace("@", "") + after;
  }
  const [brackets, negation, members] = /^\[([!^]?)((?:\[:\w+:\]|.)(?:\[:\w+:\]|[^\]])*)\]/su.exec(pattern) ?? [];
  if (brackets) return (members === "." ? "" : noDot) + translateClass(negation, members) + rest(brackets.length);
  const [token] = /^(?:\*+(?!\()|.)/su.exec(pattern);
  return (token[0] === "*" ? `${noDot}.*` : token === "?" ? `${noDot}.` : quote(token)) + rest(token.length);
}

const ANY_NAMES = Symbol("**");

function compileName(pattern) {
  if (pattern === "**") return ANY_NAMES;
  const isLiteral = /^\.{0,2}$/.test(pattern); // No wildcard stands for these.
  return new RegExp(`^${isLiteral ? "" : "(?!\\.{0,2}$)"}${translate(pattern, true)}$`, "su");
}

// Without "." in the middle, and without a name that ".." undoes.
function namesOf(path, separators) {
  const names = [];
  for (const [index, name] of path.split(separators).entries()) {
    if (name === ".." && !/^(\.{0,2}|\*\*)$/.test(names.at(-1) ?? "")) names.pop();
    else if (name !== "." || index === 0) names.push(name);
  }
  return names;
}

function matchNames(names, patterns) {
  let places = [0]; // How many names the patterns so far can have matched.
  for (const [index, pattern] of patterns.entries()) {
    if (pattern !== ANY_NAMES) {
      places = places.filter(place => place < names.length && pattern.test(names[place])).map(place => place + 1);
      continue;
    }
    const reached = new Set(index === patterns.length - 1 ? [] : places); // At the end, it must match something.
    for (let place of places) while (place < names.length && !names[place].startsWith(".")) reached.add(++place);
    places = [...reached];
  }
  return places.includes(names.length) || (names.at(-1) === "" && places.includes(names.length - 1));
}

exports.matchesGlob = (path, pattern, isForWindows) => {
  const names = namesOf(checkType(path, "path", "string"), isForWindows ? /[\\/]+/ : /\/+/);
  const choices = expandBraces(checkType(pattern, "pattern", "string"));
  if (pattern === "") return path === "";
  return choices.some(choice => matchNames(names, namesOf(choice, /[\\/]+/).map(compileName)));
};
