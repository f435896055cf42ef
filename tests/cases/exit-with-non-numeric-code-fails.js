// modes: on
// process.exit and process.exitCode refuse a code that is no integer, so the process does not report success.
const fs = require("fs"),
  os = require("os"),
  path = require("path");
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "case-"));
process.on("exit", () => fs.rmSync(dir, { recursive: true, force: true }));
const at = name => path.join(dir, name);
const { spawnSync } = require("child_process");
for (const source of [
  'process.exit("failed")',
  'process.exit(new Error("failed"))',
  'process.exitCode = "failed"',
  "process.exit(0.5)",
]) {
  fs.writeFileSync(at("child.js"), source);
  console.log(source, "->", spawnSync(process.execPath, [at("child.js")]).status);
}
