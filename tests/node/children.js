// modes: on
const { exec, execSync, fork, spawn, spawnSync } = require("child_process");
const { once } = require("events");
const { text } = require("stream/consumers");
const { promisify } = require("util");

const cases = {
  async "a child that does not read holds the writer back"() {
    const child = spawn("sh", ["-c", "read go <&3; wc -c"], { stdio: ["pipe", "pipe", "ignore", "pipe"] });
    const hasRoom = child.stdin.write(Buffer.alloc(5e6));
    child.stdin.end();
    child.stdio[3].end("go\n");
    return [hasRoom, await text(child.stdout)];
  },
  async "a parent that does not read holds the child back"() {
    const child = spawn("head", ["-c", "20000000", "/dev/zero"]);
    await once(child.stdout, "readable");
    await new Promise(resolve => setTimeout(resolve, 50));
    return [child.stdout.readableLength < 1e6, child.exitCode, (await text(child.stdout)).length];
  },
  async "timeout"() {
    return once(spawn("sleep", ["100"], { timeout: 10, killSignal: "SIGKILL" }), "exit");
  },
  async "signal"() {
    const { code, cause } = await promisify(exec)("exec sleep 100", { signal: AbortSignal.abort("why") }).catch(e => e);
    return [code, cause];
  },
  async "maxBuffer"() {
    const { code, stdout } = await promisify(exec)("echo abcdef", { maxBuffer: 3 }).catch(error => error);
    return [code, stdout];
  },
  "timeout of spawnSync"() {
    const { error, signal } = spawnSync("sleep", ["100"], { timeout: 10, stdio: "ignore" });
    return [error.code, signal];
  },
  "execPath in a shell"() {
    return execSync(`"${process.execPath}" -e "console.log(typeof process, 'WEFT_AS_NODE' in process.env)"`).toString();
  },
  "the child's PATH and directory"() {
    const found = spawnSync("sh", ["-c", "pwd"], { cwd: "/", encoding: "utf8" }).stdout;
    return [found, spawnSync("sh", { env: { PATH: "/no/such" } }).error.code];
  },
  async "messages wait for a listener"() {
    const child = fork(__filename, ["child"], { serialization: "advanced" });
    child.send(new Map([[1n, "x".repeat(300000)]]));
    await new Promise(resolve => setTimeout(resolve, 200));
    const [length] = await once(child, "message");
    child.disconnect();
    return [length, child.connected, await once(child, "exit")];
  },
};

async function main() {
  for (const [name, run] of Object.entries(cases)) console.log(name, JSON.stringify(await run()));
}

if (process.argv[2] === "child") process.on("message", map => process.send(map.get(1n).length));
else main();
