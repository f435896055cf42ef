// modes: on
// A child that a real-time signal ends is not reported as having exited with 0.
const { execSync, spawnSync } = require("child_process");
console.log("status:", spawnSync("/bin/sh", ["-c", "kill -35 $$"]).status);
try {
  execSync("kill -35 $$");
  console.log("execSync returned");
} catch {
  console.log("execSync threw");
}
