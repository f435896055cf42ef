// nyc adds to the environment of every child, by replacing the two functions through which all are started.
const { ChildProcess, exec, execSync } = require("child_process");

for (const holder of [ChildProcess.prototype, process.binding("spawn_sync")]) {
  const { spawn } = holder;
  holder.spawn = function (options) {
    options.envPairs.push(`ADDED=${options.file}`);
    return spawn.call(this, options);
  };
}

console.log(execSync("echo $ADDED", { encoding: "utf8" }));
exec("echo $ADDED", (error, output) => console.log(error, output));
