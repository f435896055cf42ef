// modes: on
// A child runs under the uid and gid that it is given; without the right to change them, it does not start.
const { spawn, spawnSync } = require("child_process");
const id = process.getuid() === 65534 ? 65533 : 65534;
const command = ["/bin/sh", ["-c", "echo $(id -u) $(id -g)"], { uid: id, gid: id, cwd: "/" }];
const report = (name, error, output) =>
  console.log(
    name,
    (error ? ["EPERM", "EINVAL"].includes(error.code) : `${output}` === `${id} ${id}\n`) ? "obeyed" : "ignored",
  );
const { error, stdout } = spawnSync(...command);
report("spawnSync", error, stdout);
try {
  let output = "",
    failure;
  const child = spawn(...command).on("error", error => (failure = error));
  child.stdout.on("data", chunk => (output += chunk));
  child.on("close", () => report("spawn", failure, output));
} catch (error) {
  report("spawn", error);
}
