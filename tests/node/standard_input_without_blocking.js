// Reading all of standard input waits for it, even if another process has made it non-blocking.
const { spawn, execFileSync } = require("child_process");
const fs = require("fs");
require("./support/scratch.js");

execFileSync("/bin/sh", ["-c", "mkfifo pipe"]);
const input = fs.openSync("pipe", fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
const output = fs.openSync("pipe", "w");
fs.writeFileSync("child.js", 'console.log("ready"); console.log(require("fs").readFileSync(0, "utf8"));');

// A descriptor beyond the first three keeps its mode on the way to a child.
const child = spawn("/bin/sh", ["-c", 'exec "$0" child.js <&3', process.execPath], { stdio: [0, "pipe", 2, input] });
child.stdout.pipe(process.stdout);
child.stdout.once("data", () => setTimeout(() => fs.writeFile(output, "late", () => fs.close(output)), 50));
