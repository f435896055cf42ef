// The lines in which the reporters for people show how a test ended.
const { causeOf } = require("internal/test_runner/failures");

const COLORS = { green: 32, red: 31, blue: 34, gray: 90 };

function hasColors() {
  const { FORCE_COLOR } = process.env;
  return FORCE_COLOR === undefined ? Boolean(process.stdout.hasColors?.()) : !["0", "false"].includes(FORCE_COLOR);
}

const paint = (color, text) => (hasColors() ? `\x1b[${COLORS[color]}m${text}\x1b[39m` : text);

function describeOutcome({ name, skip, todo, details: { error, duration_ms: duration } }, margin, showsError) {
  const reason = skip ?? todo;
  const remark = reason === undefined ? "" : ` # ${reason === true ? (skip ? "SKIP" : "TODO") : reason}`;
  const [color, symbol] = skip ? ["gray", "﹣"] : error ? ["red", "✖"] : ["green", "✔"];
  const title = `${margin}${paint(color, `${symbol} ${name}`)} ${paint("gray", `(${duration}ms)`)}${remark}\n`;
  if (!error || !showsError) return title;
  return `${title}${binding.inspect(causeOf(error), { colors: hasColors() }).replace(/^/gm, `${margin}  `)}\n`;
}

module.exports = { describeOutcome, paint };
