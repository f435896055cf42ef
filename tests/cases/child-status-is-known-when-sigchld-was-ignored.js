// modes: on
// A child's exit status is reported although the process started with SIGCHLD ignored.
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
  try {
    console.log("status:", require("child_process").spawnSync("/bin/sh", ["-c", "exit 3"]).status);
  } catch (error) {
    console.log(error.code);
  }`,
);
const command = 'exec env --ignore-signal=CHLD "$0" "$1"';
spawnSync("/bin/sh", ["-c", command, process.execPath, at("child.js")], { stdio: "inherit" });
