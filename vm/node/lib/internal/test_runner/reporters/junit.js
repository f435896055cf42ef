// The XML that servers of continuous integration read. A test with children is a suite.
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

// XML has no way to write most control characters.
const escape = text => `${text}`.replace(/[&<>"]|[^\t\n\r -\uffff]/g, character => ENTITIES[character] ?? "\ufffd");

// Each gives a list of lines.

function element(tag, attributes, content = []) {
  const pairs = Object.entries(attributes).map(
    ([name, value]) => ` ${name}="${escape(value).replaceAll("\n", "&#10;")}"`,
  );
  const start = `<${tag}${pairs.join("")}`;
  return content.length === 0 ? [`${start}/>`] : [`${start}>`, ...content.map(line => `\t${line}`), `</${tag}>`];
}

function describe({ message, name, skip, todo, details, children }) {
  if (message !== undefined) return [`<!-- ${escape(message).replaceAll("--", "&#45;&#45;")} -->`];
  const { error } = details;
  const time = (details.duration_ms / 1000).toFixed(6);
  const tests = children.filter(child => child.details);
  if (tests.length > 0) {
    const failures = tests.filter(test => test.details.error).length;
    const skipped = tests.filter(test => test.skip ?? test.todo).length;
    const counts = { disabled: 0, errors: 0, tests: tests.length, failures, skipped };
    return element(
      "testsuite",
      { name, time, ...counts, hostname: require("os").hostname() },
      children.flatMap(describe),
    );
  }
  const content = (skip ?? todo) ? element("skipped", { type: skip ? "skipped" : "todo", message: skip ?? todo }) : [];
  if (error)
    content.push(
      ...element("failure", { type: error.failureType, message: error.message }, [escape(binding.inspect(error, {}))]),
    );
  return element("testcase", { name, time, classname: "test", ...(error && { failure: error.message }) }, content);
}

module.exports = async function* junit(events) {
  const levels = [[]]; // What has ended at each depth, and waits for its parent to.
  for await (const { type, data } of events) {
    if (type !== "test:pass" && type !== "test:fail" && type !== "test:diagnostic") continue;
    const children = type === "test:diagnostic" ? [] : (levels.splice(data.nesting + 1)[0] ?? []);
    (levels[data.nesting] ??= []).push({ ...data, children });
  }
  yield '<?xml version="1.0" encoding="utf-8"?>\n';
  yield `${element("testsuites", {}, levels[0].flatMap(describe)).join("\n")}\n`;
};
