"use strict";

function show(value) {
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Array.from(value, show).join(", ")}]`;
  if (typeof value === "string") return `"${value}"`;
  if (typeof value === "bigint") return `${value}n`;
  return Object.is(value, -0) ? "-0" : String(value);
}

function isSame(actual, expected) {
  if (!Array.isArray(expected)) return Object.is(actual, expected);
  return actual?.length === expected.length && expected.every((item, index) => isSame(actual[index], item));
}

// By SameValue; an expected array stands for any list with the same items.
exports.same = (actual, expected) => {
  if (!isSame(actual, expected)) throw new Error(`expected ${show(expected)}, got ${show(actual)}`);
};

exports.throws = (type, action, message = "") => {
  try {
    action();
  } catch (error) {
    if (error instanceof type && error.message.includes(message)) return;
    throw error;
  }
  throw new Error(`expected a ${type.name}`);
};
