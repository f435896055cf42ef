// modes: on gc
// stat with bigint gives times to the nanosecond.
const fs = require("fs"),
  os = require("os"),
  path = require("path");
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "case-"));
process.on("exit", () => fs.rmSync(dir, { recursive: true, force: true }));
const at = name => path.join(dir, name);
const { execFileSync } = require("child_process");
execFileSync("/bin/sh", ["-c", 'touch -d 2023-11-14T22:13:20.123456789Z "$0"', at("file")]);
console.log(fs.statSync(at("file"), { bigint: true }).mtimeNs);
