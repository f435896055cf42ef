// modes: on
// All output arrives when stdout is a non-blocking pipe with a slow reader.
const fs = require("fs"),
  os = require("os"),
  path = require("path");
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "case-"));
process.on("exit", () => fs.rmSync(dir, { recursive: true, force: true }));
const at = name => path.join(dir, name);
const { execFileSync, spawn } = require("child_process");
const { O_RDONLY, O_WRONLY, O_NONBLOCK } = fs.constants;
fs.writeFileSync(at("child.js"), 'console.log("x".repeat(300000));');
execFileSync("/bin/sh", ["-c", 'mkfifo "$0"', at("pipe")]);
const reader = fs.openSync(at("pipe"), O_RDONLY | O_NONBLOCK);
const writer = fs.openSync(at("pipe"), O_WRONLY | O_NONBLOCK);
// It goes by way of descriptor 3, because spawn may make the first three blocking.
spawn("/bin/sh", ["-c", 'exec "$0" "$1" >&3 3>&-', process.execPath, at("child.js")], {
  stdio: ["ignore", "ignore", "inherit", writer],
}).on("exit", status => process.on("exit", () => console.log("status:", status, "bytes:", total)));
fs.closeSync(writer);
let total = 0;
setTimeout(function drain() {
  try {
    for (let count; (count = fs.readSync(reader, Buffer.alloc(65536))) > 0;) total += count;
  } catch (error) {
    if (error.code !== "EAGAIN") throw error;
    setTimeout(drain, 5);
  }
}, 700);
