// A character for each test, and then the failures.
const { describeOutcome, paint } = require("internal/test_runner/reporters/outcomes");

const LEAST_WIDTH = 20;

module.exports = async function* dot(events) {
  const width = Math.max(process.stdout.columns ?? 0, LEAST_WIDTH);
  const failures = [];
  let count = 0;
  for await (const { type, data } of events) {
    if (type !== "test:pass" && type !== "test:fail") continue;
    if (type === "test:fail") failures.push(data);
    yield `${type === "test:pass" ? paint("green", ".") : paint("red", "X")}${++count % width === 0 ? "\n" : ""}`;
  }
  yield "\n";
  if (failures.length > 0) yield `\n${paint("red", "Failed tests:")}\n\n`;
  for (const data of failures) yield describeOutcome(data, "", true);
};
