const { isDeepEqual, isDeepStrictEqual } = require("internal/deep_equal");
const { checkType, invalidType, showCode } = require("internal/errors");

const show = value =>
  binding.inspect(value, { compact: false, sorted: true, depth: 1000, maxArrayLength: null, maxStringLength: null });

// The lines between what both begin and end with are marked.
function difference(actual, expected) {
  const left = show(actual).split("\n"),
    right = show(expected).split("\n");
  if (left.length === 1 && right.length === 1 && left[0].length + right[0].length <= 12)
    return `\n${left[0]} !== ${right[0]}\n`;
  const before = [],
    after = [];
  while (left.length > 0 && left[0] === right[0]) before.push(`  ${(left.shift(), right.shift())}`);
  while (left.length > 0 && left.at(-1) === right.at(-1)) after.push(`  ${(left.pop(), right.pop())}`);
  const lines = [...before, ...left.map(line => `+ ${line}`), ...right.map(line => `- ${line}`), ...after.reverse()];
  return `+ actual - expected\n\n${lines.join("\n")}`;
}

function explain(actual, expected, operator) {
  switch (operator) {
    case "strictEqual":
      if (Object(actual) === actual && show(actual) === show(expected))
        return `Values have same structure but are not reference-equal:\n\n${show(actual)}\n`;
      return `Expected values to be strictly equal:\n${difference(actual, expected)}`;
    case "deepStrictEqual":
      return `Expected values to be strictly deep-equal:\n${difference(actual, expected)}`;
    case "deepEqual":
      return `Expected values to be loosely deep-equal:\n\n${show(actual)}\n\nshould loosely deep-equal\n\n${show(expected)}`;
    case "notStrictEqual":
      return `Expected "actual" to be strictly unequal to: ${show(expected)}`;
    case "notDeepStrictEqual":
      return `Expected "actual" not to be strictly deep-equal to:\n\n${show(expected)}\n`;
    default:
      return `${show(actual)} ${operator} ${show(expected)}`;
  }
}

class AssertionError extends Error {
  constructor(options) {
    const { message, actual, expected, operator, stackStartFn } = checkType(options, "options", "object");
    super(message ?? explain(actual, expected, operator));
    showCode(this, "ERR_ASSERTION", stackStartFn ?? new.target);
    const generatedMessage = options.generatedMessage ?? !message;
    Object.assign(this, { generatedMessage, code: "ERR_ASSERTION", actual, expected, operator });
  }
}
Object.defineProperty(AssertionError.prototype, "name", {
  value: "AssertionError",
  writable: true,
  configurable: true,
});

// The caller's message, which may be an error to throw, wins over the explanation.
function raise(message, details, explanation) {
  if (message instanceof Error) throw message;
  const generatedMessage = message === undefined;
  throw new AssertionError({ stackStartFn: raise, ...details, message: message ?? explanation, generatedMessage });
}

// Quotes the call, if it ends on the line where it begins.
function explainFalsy(callee) {
  const [source, lineNumber, column] = binding.callPlace(callee) ?? [];
  const line = source?.split("\n", lineNumber).at(-1) ?? "";
  const start = line.slice(0, column - 1).search(/[\w$.]*$/);
  let depth = 0;
  for (const { 0: token, index } of line.slice(start).matchAll(/[()]|(["'`])(?:\\.|(?!\1).)*\1/g)) {
    if (token === "(") depth++;
    if (token === ")" && --depth === 0)
      return `The expression evaluated to a falsy value:\n\n  ${line.slice(start, start + index + 1)}\n`;
  }
  return undefined;
}

function createOk() {
  return function ok(actual, message) {
    if (!actual) raise(message, { actual, expected: true, operator: "==", stackStartFn: ok }, explainFalsy(ok));
  };
}

function comparison(operator, holds) {
  return function compare(actual, expected, message) {
    if (!holds(actual, expected)) raise(message, { actual, expected, operator, stackStartFn: compare });
  };
}

function matcher(operator, isWanted, complaint) {
  return (actual, expected, message) => {
    if (!(expected instanceof RegExp)) throw invalidType("regexp", "an instance of RegExp", expected);
    if (typeof actual === "string" && expected.test(actual) === isWanted) return;
    raise(message, { actual, expected, operator }, `${complaint} ${expected}. Input:\n\n${show(actual)}\n`);
  };
}

// Whether an error is as a class, a test, a regular expression or an object of properties says.
function fits(error, expected) {
  if (expected instanceof RegExp) return expected.test(String(error));
  if (typeof expected === "function") {
    if (expected.prototype !== undefined && error instanceof expected) return true;
    return expected !== Error && !Error.isPrototypeOf(expected) && expected.call({}, error) === true;
  }
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ["name", "message"] : [])];
  return keys.every(key =>
    expected[key] instanceof RegExp && typeof error?.[key] === "string"
      ? expected[key].test(error[key])
      : isDeepStrictEqual(error?.[key], expected[key]),
  );
}

// An outcome is a list of the error, or empty.
function outcomeOf(action) {
  checkType(action, "fn", "function");
  try {
    action();
    return [];
  } catch (error) {
    return [error];
  }
}

function laterOutcomeOf(subject) {
  const promise = typeof subject === "function" ? subject() : subject;
  if (typeof promise?.then !== "function") throw invalidType("promiseFn", "a function or a Promise", promise);
  return promise.then(
    () => [],
    error => [error],
  );
}

function wantError(outcome, operator, noun, expected, message) {
  if (typeof expected === "string") [expected, message] = [undefined, expected];
  const details = { actual: outcome[0], expected, operator };
  if (outcome.length === 0) {
    const name = expected?.name ? ` (${expected.name})` : "";
    raise(undefined, details, `Missing expected ${noun}${name}${message ? `: ${message}` : "."}`);
  }
  if (expected !== undefined && !fits(outcome[0], expected))
    raise(message, details, `The ${noun} does not match ${show(expected)}. Received:\n\n${show(outcome[0])}\n`);
}

function wantNoError(outcome, operator, noun, expected, message) {
  if (outcome.length === 0) return;
  if (typeof expected === "string") [expected, message] = [undefined, expected];
  const [actual] = outcome;
  if (expected !== undefined && !fits(actual, expected)) throw actual;
  raise(
    undefined,
    { actual, expected, operator },
    `Got unwanted ${noun}${message ? `: ${message}` : "."}\nActual message: "${actual?.message}"`,
  );
}

const isLooselyEqual = (left, right) => left == right || Object.is(left, right);
const not = holds => (left, right) => !holds(left, right);

const methods = {
  AssertionError,
  ok: createOk(),
  equal: comparison("==", isLooselyEqual),
  notEqual: comparison("!=", not(isLooselyEqual)),
  strictEqual: comparison("strictEqual", Object.is),
  notStrictEqual: comparison("notStrictEqual", not(Object.is)),
  deepEqual: comparison("deepEqual", isDeepEqual),
  notDeepEqual: comparison("notDeepEqual", not(isDeepEqual)),
  deepStrictEqual: comparison("deepStrictEqual", isDeepStrictEqual),
  notDeepStrictEqual: comparison("notDeepStrictEqual", not(isDeepStrictEqual)),
  match: matcher("match", true, "The input did not match the regular expression"),
  doesNotMatch: matcher("doesNotMatch", false, "The input was expected to not match the regular expression"),
  throws: (action, ...rest) => wantError(outcomeOf(action), "throws", "exception", ...rest),
  doesNotThrow: (action, ...rest) => wantNoError(outcomeOf(action), "doesNotThrow", "exception", ...rest),
  rejects: async (subject, ...rest) => wantError(await laterOutcomeOf(subject), "rejects", "rejection", ...rest),
  doesNotReject: async (subject, ...rest) =>
    wantNoError(await laterOutcomeOf(subject), "doesNotReject", "rejection", ...rest),
  fail: message => raise(message, { operator: "fail" }, "Failed"),
  ifError(actual) {
    if (actual === null || actual === undefined) return;
    raise(
      undefined,
      { actual, expected: null, operator: "ifError" },
      `ifError got unwanted exception: ${actual.message ?? show(actual)}`,
    );
  },
};

const strict = Object.assign(createOk(), methods, {
  equal: methods.strictEqual,
  notEqual: methods.notStrictEqual,
  deepEqual: methods.deepStrictEqual,
  notDeepEqual: methods.notDeepStrictEqual,
});
strict.strict = strict;
module.exports = Object.assign(methods.ok, methods, { strict });
