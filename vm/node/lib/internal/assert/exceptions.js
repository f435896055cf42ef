// The assertions about what is thrown or rejected. An outcome is a list of the error, or empty.
const { AssertionError, explain, raise } = require("internal/assert/error");
const { isDeepStrictEqual } = require("internal/deep_equal");
const { checkType, coded, invalidReturn, invalidType, invalidValue } = require("internal/errors");

const show = value => binding.inspect(value, {});
const isRegExp = value => binding.classOf(value) === "RegExp";
const isObject = value => typeof value === "object" && value !== null;
const isPromise = value =>
  binding.classOf(value) === "Promise" ||
  (isObject(value) && typeof value.then === "function" && typeof value.catch === "function");
const isErrorClass = value => value === Error || Object.prototype.isPrototypeOf.call(Error, value);

function framesOf({ stack }) {
  const start = typeof stack === "string" ? stack.indexOf("\n    at") : -1;
  return start < 0 ? "" : stack.slice(start);
}

function outcomeOf(action) {
  checkType(action, "fn", "function");
  try {
    action();
    return [];
  } catch (error) {
    return [error];
  }
}

async function laterOutcomeOf(subject) {
  const promise = typeof subject === "function" ? subject() : subject;
  if (!isPromise(promise)) {
    if (typeof subject === "function") throw invalidReturn("instance of Promise", "promiseFn", promise);
    throw invalidType("promiseFn", "of type function or an instance of Promise", subject);
  }
  try {
    await promise;
    return [];
  } catch (error) {
    return [error];
  }
}

// Each of the next four says why an error is not as expected, or gives undefined if it is.

function checkByPattern(error, pattern) {
  const text = String(error);
  if (pattern.exec(text)) return undefined;
  return `The input did not match the regular expression ${show(pattern)}. Input:\n\n${show(text)}\n`;
}

function checkByClass(error, Class) {
  const start = `The error is expected to be an instance of "${Class.name}". Received `;
  if (!(error instanceof Error) && binding.classOf(error) !== "Error")
    return `${start}"${binding.inspect(error, { depth: -1 })}"`;
  const name = error.constructor?.name || error.name;
  const received = name === Class.name ? "an error with identical name but a different prototype." : `"${name}"`;
  return start + received + (error.message ? `\n\nError message:\n\n${error.message}` : "");
}

function checkByFunction(error, validate) {
  const verdict = Reflect.apply(validate, {}, [error]);
  if (verdict === true) return undefined;
  const name = validate.name ? `"${validate.name}" ` : "";
  const caught = error instanceof Error ? `\n\nCaught error:\n\n${error}` : "";
  return `The ${name}validation function is expected to return "true". Received ${show(verdict)}${caught}`;
}

class Comparison {} // Its name heads the properties that are compared.

function checkByProperties(error, expected) {
  if (!isObject(error)) return explain(error, expected, "deepStrictEqual");
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ["name", "message"] : [])];
  if (keys.length === 0) throw invalidValue("error", expected, "may not be an empty object");
  const matches = key => typeof error[key] === "string" && isRegExp(expected[key]) && expected[key].exec(error[key]);
  if (keys.every(key => matches(key) || (key in error && isDeepStrictEqual(error[key], expected[key]))))
    return undefined;
  const [left, right] = [new Comparison(), new Comparison()];
  for (const key of keys) {
    if (key in error) left[key] = error[key];
    right[key] = matches(key) ? error[key] : expected[key];
  }
  return explain(left, right, "deepStrictEqual");
}

function checkError(error, expected) {
  if (isRegExp(expected)) return checkByPattern(error, expected);
  if (typeof expected !== "function") return checkByProperties(error, expected);
  if (expected.prototype !== undefined && error instanceof expected) return undefined;
  return isErrorClass(expected) ? checkByClass(error, expected) : checkByFunction(error, expected);
}

// A string in the place of what is expected is the message. If the error says just that, the caller meant otherwise.
function checkUnambiguous(outcome, text) {
  const [error] = outcome;
  if (outcome.length === 0 || (isObject(error) ? error.message : error) !== text) return;
  const subject = `The error ${isObject(error) ? "message " : ""}"${text}"`;
  const message = `The "error/message" argument is ambiguous. ${subject} is identical to the message.`;
  throw coded(TypeError, "ERR_AMBIGUOUS_ARGUMENT", message);
}

function wantError(assertion, noun, outcome, given) {
  let [expected, message] = given;
  if (typeof expected === "string" && given.length < 2) {
    checkUnambiguous(outcome, expected);
    [expected, message] = [undefined, expected];
  } else if (expected !== undefined && expected !== null && Object(expected) !== expected) {
    throw invalidType("error", "of type function or an instance of Error, RegExp, or Object", expected);
  }
  const details = { actual: outcome[0], expected, operator: assertion.name, stackStartFn: assertion };
  if (outcome.length === 0) {
    const name = expected?.name ? ` (${expected.name})` : "";
    raise(`Missing expected ${noun}${name}${message ? `: ${message}` : "."}`, details);
  }
  const complaint = expected ? checkError(outcome[0], expected) : undefined;
  if (complaint !== undefined) raise(message || undefined, details, complaint);
}

function wantNoError(assertion, noun, outcome, expected, message) {
  if (outcome.length === 0) return;
  if (typeof expected === "string") [expected, message] = [undefined, expected];
  const [actual] = outcome;
  if (expected && typeof expected !== "function" && !isRegExp(expected)) {
    throw invalidType("expected", "of type function or an instance of RegExp", expected);
  }
  if (expected && checkError(actual, expected) !== undefined) throw actual;
  const text = `Got unwanted ${noun}${message ? `: ${message}` : "."}\nActual message: "${actual?.message}"`;
  raise(text, { actual, expected, operator: assertion.name, stackStartFn: assertion });
}

function throws(action, ...rest) {
  wantError(throws, "exception", outcomeOf(action), rest);
}

// By the time that a promise has settled the caller's frames are gone, so a failure is given those of the call.
async function judgeLater(assertion, subject, judge) {
  const call = {};
  Error.captureStackTrace(call, judgeLater);
  const outcome = await laterOutcomeOf(subject);
  try {
    judge(outcome);
  } catch (error) {
    if (error instanceof AssertionError && !outcome.includes(error)) {
      error.stack += `\n    at async assert.${assertion.name} (node:assert)${framesOf(call)}`;
    }
    throw error;
  }
}

function rejects(subject, ...rest) {
  return judgeLater(rejects, subject, outcome => wantError(rejects, "rejection", outcome, rest));
}

function doesNotThrow(action, ...rest) {
  wantNoError(doesNotThrow, "exception", outcomeOf(action), ...rest);
}

function doesNotReject(subject, ...rest) {
  return judgeLater(doesNotReject, subject, outcome => wantNoError(doesNotReject, "rejection", outcome, ...rest));
}

function ifError(actual) {
  if (actual === null || actual === undefined) return;
  const hasMessage = isObject(actual) && typeof actual.message === "string";
  const description = hasMessage ? actual.message || (actual.constructor?.name ?? "") : show(actual);
  const details = { actual, expected: null, operator: "ifError", stackStartFn: ifError };
  try {
    raise(`ifError got unwanted exception: ${description}`, details);
  } catch (error) {
    // Where the unwanted error came from is of more use than where it was noticed.
    error.stack += framesOf(actual);
    throw error;
  }
}

module.exports = { doesNotReject, doesNotThrow, ifError, rejects, throws };
