// The natives of `process` come here with an argument that is out of the ordinary.
const { checkArray, checkInteger, outOfRange } = require("internal/errors");

// A string of digits passes.
exports.checkExitCode = code => {
  const isNumeric = typeof code === "string" && code !== "" && !Number.isNaN(Number(code));
  checkInteger(isNumeric ? Number(code) : code, "code", Number.MIN_SAFE_INTEGER);
};

exports.checkTimePair = time => {
  if (checkArray(time, "time").length !== 2) throw outOfRange("time", 2, time.length);
};
