// Node's `assert`.
const { AssertionError, raise } = require("internal/assert/error");
const { isDeepEqual, isDeepStrictEqual } = require("internal/deep_equal");
const { describe, invalidType, missingArguments } = require("internal/errors");
const { named } = require("internal/objects");

// Matches a parenthesis, or else a whole string or comment, so that the parentheses inside those are skipped.
const TOKEN = /(["'`])(?:\\[^]|(?!\1)[^\\])*\1|\/\/.*|\/\*[^]*?\*\/|[()]/g;

// The message for a failed `ok`, which quotes the call from the caller's source. Undefined if that cannot be found.
function explainFalsy(callee) {
  const [source, lineNumber, column] = binding.callPlace(callee) ?? [];
  if (source === undefined) return undefined;
  const text = source
    .split("\n")
    .slice(lineNumber - 1)
    .join("\n");
  let start = column - 1;
  while (start > 0 && /[\p{ID_Continue}$.]/u.test(text[start - 1])) start--;
  const indentation = new RegExp(`\n[ \t]{0,${start}}`, "g");
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(TOKEN)) {
    if (token === "(") depth++;
    if (token !== ")" || --depth > 0) continue;
    const call = text.slice(start, start + index + 1).replace(indentation, "\n  ");
    return `The expression evaluated to a falsy value:\n\n  ${call}\n`;
  }
  return undefined;
}

function createOk() {
  return function ok(...values) {
    const [actual, message] = values;
    if (actual) return;
    const details = { actual, expected: true, operator: "==", stackStartFn: ok };
    if (values.length === 0) raise(undefined, details, "No value argument passed to `assert.ok()`");
    raise(message, details, message === undefined || message === null ? explainFalsy(ok) : undefined);
  };
}

function comparison(name, operator, holds) {
  function compare(actual, expected, message) {
    if (arguments.length < 2) throw missingArguments("actual", "expected");
    if (!holds(actual, expected)) raise(message, { actual, expected, operator, stackStartFn: compare });
  }
  return named(name, compare);
}

function matcher(operator, isWanted, complaint) {
  function check(actual, expected, message) {
    if (binding.classOf(expected) !== "RegExp") throw invalidType("regexp", "an instance of RegExp", expected);
    const details = { actual, expected, operator, stackStartFn: check };
    if (typeof actual !== "string") {
      raise(message, details, `The "string" argument must be of type string. Received ${describe(actual)}`);
    }
    if (Boolean(expected.exec(actual)) === isWanted) return;
    raise(message, details, `${complaint} ${expected}. Input:\n\n${binding.inspect(actual, {})}\n`);
  }
  return named(operator, check);
}

// It takes a message, or in an older form what was compared, and then a message.
function fail(...values) {
  if (values.length <= 1) raise(values[0], { operator: "fail", stackStartFn: fail }, "Failed");
  const [actual, expected, message, operator = values.length === 2 ? "!=" : "fail", stackStartFn = fail] = values;
  raise(message, { actual, expected, operator, stackStartFn });
}

const isLooselyEqual = (left, right) => left == right || Object.is(left, right);
const not = holds => (left, right) => !holds(left, right);

const methods = {
  fail,
  AssertionError,
  ok: createOk(),
  equal: comparison("equal", "==", isLooselyEqual),
  notEqual: comparison("notEqual", "!=", not(isLooselyEqual)),
  deepEqual: comparison("deepEqual", "deepEqual", isDeepEqual),
  notDeepEqual: comparison("notDeepEqual", "notDeepEqual", not(isDeepEqual)),
  deepStrictEqual: comparison("deepStrictEqual", "deepStrictEqual", isDeepStrictEqual),
  notDeepStrictEqual: comparison("notDeepStrictEqual", "notDeepStrictEqual", not(isDeepStrictEqual)),
  strictEqual: comparison("strictEqual", "strictEqual", Object.is),
  notStrictEqual: comparison("notStrictEqual", "notStrictEqual", not(Object.is)),
  match: matcher("match", true, "The input did not match the regular expression"),
  doesNotMatch: matcher("doesNotMatch", false, "The input was expected to not match the regular expression"),
  ...require("internal/assert/exceptions"),
};

const strict = Object.assign(createOk(), methods, {
  equal: methods.strictEqual,
  notEqual: methods.notStrictEqual,
  deepEqual: methods.deepStrictEqual,
  notDeepEqual: methods.notDeepStrictEqual,
});
strict.strict = strict;
module.exports = Object.assign(methods.ok, methods, { strict });
