// modes: on
// A line that console.log wrote to a pipe arrives while the program is still computing, and survives its being killed.
if (process.argv[2] === "child") {
  console.log("step 1");
  for (const end = Date.now() + 1500; Date.now() < end;);
  console.log("step 2");
  process.kill(process.pid, "SIGKILL");
} else {
  const child = require("child_process").spawn(process.execPath, [__filename, "child"]);
  const chunks = [];
  child.stdout.on("data", chunk => chunks.push(String(chunk)));
  child.on("close", () => console.log(chunks));
}
