// AssertionError, and the message that it makes for each kind of comparison.
const { checkType, showCode } = require("internal/errors");
const { customInspect } = require("internal/objects");

const MAX_SHORT_PAIR = 12;
const MAX_LINES = 50;

const isObject = value => (typeof value === "object" && value !== null) || typeof value === "function";
const shorten = (text, limit) => (text.length > limit ? `${text.slice(0, limit - 3)}...` : text);

function show(value) {
  const options = {
    compact: false,
    customInspect: false,
    depth: 1000,
    maxArrayLength: null,
    sorted: true,
    getters: true,
  };
  return binding.inspect(value, {
    ...options,
    showHidden: false,
    showProxy: false,
    colors: false,
    breakLength: Infinity,
  });
}

function firstLines(text) {
  const lines = text.split("\n");
  return lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES - 4), "..."].join("\n") : text;
}

// Two stacks always differ, and would hide what matters.
function withoutStack(error) {
  const copy = Object.assign(Object.create(Object.getPrototypeOf(error)), error);
  const hidden = value => ({ value, configurable: true });
  if (Object.hasOwn(error, "cause")) Object.defineProperty(copy, "cause", hidden(error.cause));
  return Object.defineProperty(copy, "message", hidden(error.message));
}

function paint(text) {
  const hasColors = process.stderr.isTTY && process.stderr.hasColors();
  return hasColors ? `\x1b[${{ "+": 32, "-": 31 }[text[0]] ?? 34}m${text}\x1b[39m` : text;
}

// A caret below the first character that differs, in two lines that fit the terminal.
function pointer(left, right) {
  if (left.includes("\n") || right.includes("\n") || left.length + right.length >= (process.stderr.columns ?? 80))
    return "";
  if (left.length + right.length <= MAX_SHORT_PAIR) return "";
  let place = 0;
  while (left[place] === right[place]) place++;
  return place > 2 ? `\n  ${" ".repeat(place)}^` : "";
}

function explainInequality(actual, expected, heading) {
  const [left, right] = [show(actual), show(expected)];
  if (left === right) return `Values have same structure but are not reference-equal:\n\n${firstLines(left)}\n`;
  const isSimple = !isObject(actual) && !isObject(expected) && !(actual === 0 && expected === 0);
  if (isSimple && left.length + right.length <= MAX_SHORT_PAIR) return `${heading}\n\n${left} !== ${right}\n`;
  const { lines, hasSkipped } = require("internal/assert/difference").difference(left, right, paint);
  const legend = `${paint("+ actual")} ${paint("- expected")}${hasSkipped ? ` ${paint("...")} Lines skipped` : ""}`;
  return `${heading}\n${legend}\n\n${lines.join("\n")}${pointer(left, right)}`;
}

function explainEquality(actual, heading) {
  const text = firstLines(show(actual));
  if (text.includes("\n")) return `${heading}\n\n${text}\n`;
  return `${heading}${text.length > 5 ? "\n\n" : " "}${text}`;
}

function explainLooseness(actual, expected, operator) {
  const [left, right] = [show(actual), show(expected)];
  if (operator === "notDeepEqual" && left === right) {
    return shorten(`Expected "actual" not to be loosely deep-equal to:\n\n${left}`, 1024);
  }
  const [first, second] = [shorten(left, 512), shorten(right, 512)];
  if (operator !== "deepEqual" && operator !== "notDeepEqual") return `${first} ${operator} ${second}`;
  const not = operator === "deepEqual" ? "" : "not ";
  return `Expected values ${not}to be loosely deep-equal:\n\n${first}\n\nshould ${not}loosely deep-equal\n\n${second}`;
}

function explain(actual, expected, operator) {
  if (actual instanceof Error && expected instanceof Error) [actual, expected] = [actual, expected].map(withoutStack);
  switch (operator) {
    case "strictEqual":
      if (isObject(actual) && typeof actual === typeof expected && isObject(expected)) {
        return explainInequality(actual, expected, 'Expected "actual" to be reference-equal to "expected":');
      }
      return explainInequality(actual, expected, "Expected values to be strictly equal:");
    case "deepStrictEqual":
      return explainInequality(actual, expected, "Expected values to be strictly deep-equal:");
    case "notStrictEqual":
      if (isObject(actual))
        return explainEquality(actual, 'Expected "actual" not to be reference-equal to "expected":');
      return explainEquality(actual, 'Expected "actual" to be strictly unequal to:');
    case "notDeepStrictEqual":
      return explainEquality(actual, 'Expected "actual" not to be strictly deep-equal to:');
    default:
      return explainLooseness(actual, expected, operator);
  }
}

class AssertionError extends Error {
  constructor(options) {
    const { message, actual, expected, operator, stackStartFn } = checkType(options, "options", "object");
    super(message === undefined || message === null ? explain(actual, expected, operator) : String(message));
    showCode(this, "ERR_ASSERTION", stackStartFn ?? new.target);
    Object.assign(this, { generatedMessage: !message, code: "ERR_ASSERTION", actual, expected, operator });
  }

  // The message has shown the values in full.
  [customInspect](depth, options, inspect) {
    const { actual, expected } = this;
    const brief = value => (typeof value === "string" ? shorten(value.split("\n", 10).join("\n"), 512) : value);
    try {
      Reflect.set(this, "actual", brief(actual));
      Reflect.set(this, "expected", brief(expected));
      return inspect(this, { ...options, customInspect: false, depth: 0 });
    } finally {
      Reflect.set(this, "actual", actual);
      Reflect.set(this, "expected", expected);
    }
  }
}
Object.defineProperty(AssertionError.prototype, "name", {
  value: "AssertionError",
  writable: true,
  configurable: true,
});

// The caller's message, which may be an error to throw, wins over the explanation, which may be missing too.
function raise(message, details, explanation) {
  if (message instanceof Error) throw message;
  const error = new AssertionError({ ...details, message: message ?? explanation });
  error.generatedMessage = !message;
  throw error;
}

module.exports = { AssertionError, explain, raise };
