// A tree of names, and then each failure again.
const { extend } = require("internal/objects");
const { describeOutcome, paint } = require("internal/test_runner/reporters/outcomes");
const { relative } = require("path");
const { Readable, Transform } = require("stream");

const state = Symbol("state");
const marginOf = ({ nesting }) => "  ".repeat(nesting);

// It may be called, constructed, or handed to `compose` as it is.
function spec(events) {
  if (!(this instanceof spec))
    return events?.[Symbol.asyncIterator] ? Readable.from(events).pipe(new spec()) : new spec();
  Transform.call(this, { writableObjectMode: true });
  this[state] = { unannounced: [], failures: [] };
}

function describeEnd({ unannounced, failures }, data) {
  unannounced.pop();
  const headings = unannounced.splice(0).map(parent => `${marginOf(parent)}▶ ${parent.name}\n`);
  const { error } = data.details;
  const isOwnFault = error && error.failureType !== "subtestsFailed";
  if (isOwnFault) failures.push(data);
  return `${headings.join("")}${describeOutcome(data, marginOf(data), isOwnFault)}${isOwnFault ? "\n" : ""}`;
}

extend(spec, Transform, {
  _transform({ type, data }, encoding, callback) {
    if (type === "test:start") this[state].unannounced.push(data);
    else if (type === "test:pass" || type === "test:fail") this.push(describeEnd(this[state], data));
    else if (type === "test:diagnostic") this.push(`${marginOf(data)}${paint("blue", `ℹ ${data.message}`)}\n`);
    else if (type === "test:stdout" || type === "test:stderr") this.push(data.message);
    callback();
  },

  _flush(callback) {
    const { failures } = this[state];
    if (failures.length > 0) this.push(`\n${paint("red", "✖ failing tests:")}\n`);
    for (const data of failures) {
      const place = data.file ? `test at ${relative(process.cwd(), data.file)}:${data.line}:${data.column}\n` : "";
      this.push(`\n${place}${describeOutcome(data, "", true)}`);
    }
    callback();
  },
});

module.exports = spec;
