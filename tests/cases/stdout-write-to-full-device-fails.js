// modes: on
// A program whose process.stdout.write fails with ENOSPC is told so, and does not exit with 0.
const fs = require("fs"),
  os = require("os"),
  path = require("path");
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "case-"));
process.on("exit", () => fs.rmSync(dir, { recursive: true, force: true }));
const at = name => path.join(dir, name);
const { spawnSync } = require("child_process");
function run(source) {
  fs.writeFileSync(at("child.js"), source);
  return spawnSync(process.execPath, [at("child.js")], { stdio: ["ignore", fs.openSync("/dev/full", "w"), "pipe"] });
}
console.log("status:", run('process.stdout.write("result\\n");').status);
const told = run('process.stdout.on("error", error => console.error(error.code)).write("result\\n");');
console.log("error event:", JSON.stringify(String(told.stderr)));
