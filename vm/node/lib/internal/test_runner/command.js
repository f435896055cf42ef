// `--test`, whose arguments are files, folders to search, or patterns.
const fs = require("fs");
const { failure } = require("internal/test_runner/failures");
const { findTests, runFiles } = require("internal/test_runner/files");
const { readOptions } = require("internal/test_runner/options");
const { openReporters } = require("internal/test_runner/output");
const path = require("path");

function filesFor(name) {
  const target = path.resolve(name);
  const status = fs.statSync(target, { throwIfNoEntry: false });
  if (status) return status.isDirectory() ? findTests(target) : [target];
  const start = /[*?[{]/.test(name) && path.resolve(name.replace(/[^/]*[*?[{].*/s, ""));
  const matches =
    start && fs.existsSync(start) ? findTests(start, true).filter(file => path.matchesGlob(file, target)) : [];
  if (matches.length > 0) return matches;
  process.stderr.write(`Could not find '${target}'\n`);
  return process.exit(1);
}

exports.runCommand = () => {
  const names = process.argv.length > 1 ? process.argv.slice(1) : ["."];
  const options = readOptions();
  require("util").debuglog("test_runner")("configuration: %o", options);
  const files = [...new Set(names.flatMap(filesFor))].sort();
  let output;
  const { root, ended } = runFiles(
    (type, data) => output.send(type, data),
    { ...options, files },
    () => (output = openReporters()),
  );
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => root.stop(failure("testAborted", signal)));
  ended.then(() => {
    if (root.hasFailed || root.error) process.exitCode = 1;
    return output.end();
  });
};
