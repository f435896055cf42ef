// modes: on gc
// An asynchronous read of a FIFO does not block the same process from writing to it.
const fs = require("fs"),
  os = require("os"),
  path = require("path");
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "case-"));
process.on("exit", () => fs.rmSync(dir, { recursive: true, force: true }));
const at = name => path.join(dir, name);
const { execFileSync, spawnSync } = require("child_process");
execFileSync("/bin/sh", ["-c", 'mkfifo "$0"', at("pipe")]);
fs.writeFileSync(
  at("child.js"),
  `
  const fs = require("fs"), pipe = process.argv[2];
  fs.readFile(pipe, "utf8", (error, text) => console.log(text));
  fs.writeFile(pipe, "hello", () => {});`,
);
const { stdout, error } = spawnSync(process.execPath, [at("child.js"), at("pipe")], {
  timeout: 2000,
  killSignal: "SIGKILL",
});
console.log(error ? error.code : String(stdout).trim());
