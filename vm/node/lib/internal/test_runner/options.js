// The command line's options for tests.
const { invalidValue } = require("internal/errors");

const isGiven = name => binding.option(name).length > 0;
const countOf = name => Number(binding.option(name).at(-1)) || undefined;

// It may be written as a literal, with flags.
function toPattern(text, name) {
  const [, source = text, flags = ""] = /^\/(.*)\/([a-z]*)$/s.exec(text) ?? [];
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw invalidValue(name, text, `is an invalid regular expression. ${error.message}`);
  }
}

function readShard(text) {
  if (text === undefined) return undefined;
  if (!/^\d+\/\d+$/.test(text)) throw invalidValue("--test-shard", text, "must be in the form of <index>/<total>");
  const [index, total] = text.split("/").map(Number);
  return { index, total };
}

// Pairs of a reporter and its destination.
function readReporters() {
  const [names, destinations] = ["--test-reporter", "--test-reporter-destination"].map(name => binding.option(name));
  if (names.length === 0 && destinations.length === 0) names.push(process.stdout.isTTY ? "spec" : "tap");
  if (names.length === 1 && destinations.length === 0) destinations.push("stdout");
  if (names.length !== destinations.length) {
    throw invalidValue("--test-reporter", names, "must match the number of specified '--test-reporter-destination'");
  }
  return names.map((name, index) => [name, destinations[index]]);
}

const readOptions = () => ({
  concurrency: countOf("--test-concurrency") ?? true,
  timeout: countOf("--test-timeout") ?? Infinity,
  shard: readShard(binding.option("--test-shard").at(-1)),
  only: isGiven("--test-only"),
  forceExit: isGiven("--test-force-exit"),
  testNamePatterns: binding.option("--test-name-pattern").map(text => toPattern(text, "--test-name-pattern")),
});

module.exports = { readOptions, readReporters, toPattern };
