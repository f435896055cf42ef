// modes: on
// With stdout or stderr closed at the start, console output does not land in a file that the program opens.
const fs = require("fs"),
  os = require("os"),
  path = require("path");
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "case-"));
process.on("exit", () => fs.rmSync(dir, { recursive: true, force: true }));
const at = name => path.join(dir, name);
const { spawnSync } = require("child_process");
fs.writeFileSync(
  at("child.js"),
  `
  const fs = require("fs"), fd = fs.openSync(process.argv[2], "w");
  console.log("log line");
  console.error("error line");
  fs.writeSync(fd, "data");`,
);
for (const redirection of [">&- 2>/dev/null", ">/dev/null 2>&-"]) {
  spawnSync("/bin/sh", ["-c", `exec "$0" "$1" "$2" ${redirection}`, process.execPath, at("child.js"), at("data")]);
  console.log(JSON.stringify(fs.readFileSync(at("data"), "utf8")));
}
