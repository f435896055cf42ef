// modes: on
// When the reader of stdout goes away, a listener gets EPIPE and the exit handlers still run.
if (process.argv[2] === "child") {
  process.stdout.on("error", e => {
    console.error(e.code);
    process.exit(0);
  });
  process.on("exit", () => console.error("cleaned up"));
  setInterval(() => console.log("line"), 1);
} else {
  const child = require("child_process").spawn(process.execPath, [__filename, "child"]);
  let text = "";
  child.stderr.on("data", chunk => (text += chunk));
  child.stdout.once("data", () => child.stdout.destroy());
  child.on("close", (status, signal) => console.log(status, signal, JSON.stringify(text)));
}
