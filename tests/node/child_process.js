const { exec, execFileSync, execSync, spawn, spawnSync } = require("child_process");
const { once } = require("events");
const { text } = require("stream/consumers");
const show = require("./support/show.js");

process.env.GREETING = "hello";
console.log(
  execSync("echo $GREETING; pwd", { cwd: "/", encoding: "utf8" }),
  execFileSync("cat", { input: "x".repeat(500000) }).length,
);
spawnSync("echo", ["in order"], { stdio: "inherit" });
for (const [file, args, options] of [
  ["sh", ["-c", "echo $A >&2; exit 3"], { env: { A: 1 } }],
  ["no-such-program", [], {}],
  ["sleep", ["100"], { timeout: 20 }],
  ["sleep", ["100"], { timeout: 20, stdio: "ignore" }],
]) {
  const { status, signal, stderr, error } = spawnSync(file, args, { ...options, encoding: "utf8" });
  console.log(status, signal, stderr, error?.code);
}
console.log(spawnSync("yes", { maxBuffer: 10 }).error.code);
show(() => execSync("exit 2"));

(async () => {
  const child = spawn("tr", ["a-z", "A-Z"]),
    closed = once(child, "close");
  child.stdin.end("abc".repeat(200000));
  const output = await text(child.stdout);
  console.log(output.length, output.slice(-3), await closed);

  const sleeper = spawn("sleep", ["100"]);
  console.log(sleeper.kill("SIGKILL"), await once(sleeper, "exit"));
  console.log((await once(spawn("no-such-program"), "error"))[0].message);
  console.log(await require("util").promisify(exec)("echo out; echo err >&2"));
  exec("echo why >&2; exit 4", (error, stdout, stderr) => console.log(error.code, error.message, [stdout, stderr]));
})();
