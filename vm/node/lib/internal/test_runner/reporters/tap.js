// The Test Anything Protocol, version 13, with details in YAML.
const { causeOf, isError } = require("internal/test_runner/failures");

const DEEPEST_VALUE = 6;
const ESCAPES = { "\b": "\\b", "\f": "\\f", "\t": "\\t", "\n": "\\n", "\r": "\\r", "\v": "\\v" };

const escape = text => `${text}`.replace(/[\\#\b\f\t\n\r\v]/g, character => ESCAPES[character] ?? `\\${character}`);
const indent = (lines, margin) => lines.map(line => `${margin}${line}`);

// These give lists of lines.

const block = (name, lines) => [`${name}: |-`, ...indent(lines, "  ")];

function field(name, value, depth = 0) {
  if (value === undefined) return [];
  if (value === null) return [`${name}: ~`];
  if (typeof value === "string" && value.includes("\n")) return block(name, value.split(/\r?\n/));
  if (typeof value !== "object" || depth === DEEPEST_VALUE) {
    return [`${name}: ${binding.inspect(value, { breakLength: Infinity, depth: -1 })}`];
  }
  if (value instanceof Date) return [`${name}: ${value.toJSON()}`];
  const inner = isError(value)
    ? errorFields(value, depth + 1)
    : Object.entries(value).flatMap(([key, item]) => field(key, item, depth + 1));
  return [`${name}:`, ...indent(inner, "  ")];
}

function errorFields(error, depth = 0) {
  const cause = isError(causeOf(error)) ? causeOf(error) : error;
  const { failureType, exitCode, signal } = error;
  const { message, name, expected, actual, operator, stack } = cause;
  const fields = { failureType, exitCode, signal, error: message, code: cause.code ?? error.code };
  if (name !== "Error") fields.name = name;
  if (operator !== undefined) Object.assign(fields, { expected, actual, operator });
  const frames = Array.from(`${stack}`.matchAll(/^ {4}at (.*?)( \{)?$/gm), match => match[1]);
  return [
    ...Object.entries(fields).flatMap(([key, value]) => field(key, value, depth)),
    ...(frames.length > 0 ? block("stack", frames) : []),
  ];
}

function outcome(verdict, { testNumber, name, skip, todo, details, file, line, column }) {
  const reason = skip ?? todo;
  const directive =
    reason === undefined
      ? ""
      : ` # ${skip === undefined ? "TODO" : "SKIP"}${reason === true ? "" : ` ${escape(reason)}`}`;
  const fields = [...field("duration_ms", details.duration_ms), ...field("type", details.type)];
  if (details.error)
    fields.push(...field("location", file && `${file}:${line}:${column}`), ...errorFields(details.error));
  return [`${verdict} ${testNumber} - ${escape(name)}${directive}`, ...indent(["---", ...fields, "..."], "  ")];
}

const comment = ({ message }) =>
  message
    .split(/\r?\n/)
    .filter(Boolean)
    .map(line => `# ${escape(line)}`);

const LINES = {
  __proto__: null,
  "test:start": data => [`# Subtest: ${escape(data.name)}`],
  "test:pass": data => outcome("ok", data),
  "test:fail": data => outcome("not ok", data),
  "test:plan": data => [`1..${data.count}`],
  "test:diagnostic": comment,
  "test:stdout": comment,
  "test:stderr": comment,
};

module.exports = async function* tap(events) {
  yield "TAP version 13\n";
  for await (const { type, data } of events) {
    const lines = LINES[type]?.(data) ?? [];
    const [first, ...details] = indent(lines, "    ".repeat(data.nesting ?? 0)).map(line => `${line}\n`);
    if (first) yield first;
    if (details.length > 0) yield details.join("");
  }
};
