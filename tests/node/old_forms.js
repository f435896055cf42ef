// Forms that Node 20 has deprecated, but still obeys.
const assert = require("assert");

process.noDeprecation = true;
for (const values of [["why"], [1, 2], [1, 2, "why"], [1, 2, undefined, ">"], [1, 2, new RangeError("own")]]) {
  try {
    assert.fail(...values);
  } catch ({ message, actual, expected, operator, generatedMessage }) {
    console.log(message, actual, expected, operator, generatedMessage);
  }
}
