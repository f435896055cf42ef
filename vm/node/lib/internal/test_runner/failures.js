// Why a test failed, and how that crosses from the process of a file of tests to the one that reports.
const { coded } = require("internal/errors");
const { isNativeError } = require("util/types");

const CANCELLING = ["cancelledByParent", "testAborted", "testTimeoutFailure"];
const DEEPEST_CAUSE = 8;

const isError = value => isNativeError(value) || value instanceof Error;

function failure(failureType, cause) {
  const text = typeof cause === "string" ? cause : cause?.message;
  const message = typeof text === "string" ? text : binding.inspect(cause, {});
  return coded(Error, "ERR_TEST_FAILURE", message, { failureType, cause });
}

const isCancellation = error => CANCELLING.includes(error?.failureType);

// What was thrown, from within the failure that wraps it.
const causeOf = error => (error?.code === "ERR_TEST_FAILURE" && "cause" in error ? error.cause : error);

// Gives what can be cloned. A value that cannot goes as the text that shows it.
function pack(value, depth = 0) {
  try {
    if (!isError(value)) return { value: structuredClone(value) };
    if (depth === DEEPEST_CAUSE) return { value: `${value}` };
    const keys = Object.getOwnPropertyNames(value).filter(key => key !== "stack" && key !== "message");
    const fields = keys.map(key => [key, pack(value[key], depth + 1), Object.keys(value).includes(key)]);
    return { name: `${value.name}`, message: `${value.message}`, stack: `${value.stack}`, fields };
  } catch {
    return { value: binding.inspect(value, { customInspect: false }) };
  }
}

function unpack({ value, name, message, stack, fields }) {
  if (!fields) return value;
  const { [name]: Class } = { [name]: class extends Error {} };
  const error = new Class(message);
  const define = (key, field, enumerable) =>
    Object.defineProperty(error, key, { value: field, enumerable, writable: true, configurable: true });
  define("name", name, false);
  define("stack", stack, false);
  for (const [key, field, isEnumerable] of fields) define(key, unpack(field), isEnumerable && key !== "name");
  return error;
}

module.exports = { causeOf, failure, isCancellation, isError, pack, unpack };
