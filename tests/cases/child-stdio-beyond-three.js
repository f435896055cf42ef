// modes: on
// A child gets exactly the descriptors that `stdio` lists: extra pipes both ways, files, and other children's streams.
const { spawn, spawnSync, execFileSync } = require("child_process");
const { once } = require("events");
const fs = require("fs"),
  os = require("os"),
  path = require("path");
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "stdio-"));
const file = path.join(dir, "file");
const sh = (script, stdio) => spawn("sh", ["-c", script], { stdio });
async function text(stream) {
  let all = "";
  for await (const chunk of stream) all += chunk;
  return all;
}
const cases = {
  async "extra pipes"() {
    const child = sh("cat <&3 >&5; cat <&4 >&5", ["ignore", "ignore", "ignore", "pipe", "pipe", "pipe"]);
    child.stdio[3].end("three ");
    child.stdio[4].end("four");
    return [child.stdio.map(Boolean), await text(child.stdio[5])];
  },
  async "one pipe both ways"() {
    const child = sh("tr a-z A-Z <&3 >&3", ["ignore", "ignore", "ignore", "pipe"]);
    child.stdio[3].end("echo");
    return text(child.stdio[3]);
  },
  async "into another child"() {
    const upper = sh("tr a-z A-Z", "pipe"),
      source = sh("echo one", ["ignore", upper.stdin, "ignore"]);
    source.on("exit", () => upper.stdin.end());
    return [source.stdout, await text(upper.stdout)];
  },
  async "from another child"() {
    const source = sh("seq 1 50000", ["ignore", "pipe", "ignore"]),
      count = sh("wc -l", [source.stdout, "pipe", "ignore"]);
    return text(count.stdout);
  },
  async "a file stream"() {
    const out = fs.createWriteStream(file);
    await once(out, "open");
    await once(sh("echo a; echo b >&2", ["ignore", out, out]), "close");
    out.close();
    return fs.readFileSync(file, "utf8");
  },
  "a file at a high place"() {
    const fd = fs.openSync(file, "w");
    spawnSync("sh", ["-c", "echo high >&8"], { stdio: [...Array(8).fill("ignore"), fd] });
    fs.closeSync(fd);
    return fs.readFileSync(file, "utf8");
  },
  "swapped files"() {
    const a = fs.openSync(file, "w"),
      b = fs.openSync(file + "2", "w"),
      stdio = Array(Math.max(a, b) + 1).fill("ignore");
    stdio[a] = b;
    stdio[b] = a;
    spawnSync(process.execPath, ["-e", `require('fs').writeSync(${a}, 'A'); require('fs').writeSync(${b}, 'B')`], {
      stdio,
    });
    fs.closeSync(a);
    fs.closeSync(b);
    return [fs.readFileSync(file, "utf8"), fs.readFileSync(file + "2", "utf8")];
  },
  "inherit beyond two"() {
    const fd = fs.openSync(file, "w"),
      stdio = Array(fd + 1).fill("ignore");
    stdio[fd] = "inherit";
    spawnSync(process.execPath, ["-e", `require('fs').writeSync(${fd}, 'kept')`], { stdio });
    fs.closeSync(fd);
    return fs.readFileSync(file, "utf8");
  },
  "output of extra pipes": () =>
    spawnSync("sh", ["-c", "echo 1; echo 3 >&3"], { stdio: ["ignore", "pipe", "pipe", "pipe"], encoding: "utf8" })
      .output,
  "large input and output": () => execFileSync("cat", { input: Buffer.alloc(3e6, "x"), maxBuffer: 4e6 }).length,
  "too much output"() {
    const r = spawnSync("seq", ["1", "900000"], { maxBuffer: 1000 });
    return [r.error.code, r.stdout.length > 1000];
  },
  async "output nobody reads"() {
    return once(sh("echo unread; exit 3", "pipe"), "close");
  },
  async "output read late"() {
    const child = sh("echo late", "pipe");
    child.stdout.on("readable", () => {});
    await once(child, "exit");
    return text(child.stdout);
  },
  async "close waits for a grandchild"() {
    const child = sh("(sleep 0.2; echo after) & echo before", ["ignore", "pipe", "ignore"]),
      seen = [];
    child.on("exit", () => seen.push("exit"));
    child.stdout.on("data", d => /after/.test(d) && seen.push("after"));
    await once(child, "close");
    return seen;
  },
  async "writing to a child that has shut its input"() {
    const child = sh("exec <&-; echo shut; sleep 0.2", "pipe");
    await once(child.stdout, "data");
    child.stdin.write(Buffer.alloc(1e6));
    return (await once(child.stdin, "error"))[0].code;
  },
  async "no such program"() {
    const child = spawn(path.join(dir, "absent"), { stdio: ["pipe", "pipe", "pipe", "pipe"] }),
      seen = [child.pid, child.stdio.length];
    child.on("error", e => seen.push(e.code)).on("exit", () => seen.push("exit"));
    await new Promise(done => child.on("close", code => done(seen.push(code))));
    return seen;
  },
};
(async () => {
  for (const [name, run] of Object.entries(cases)) {
    let timer;
    const stuck = new Promise(done => {
      timer = setTimeout(done, 8000, "stuck");
    });
    try {
      console.log(name, JSON.stringify(await Promise.race([run(), stuck])));
    } catch (e) {
      console.log(name, "threw", e.code ?? e.message);
    }
    clearTimeout(timer);
  }
  fs.rmSync(dir, { recursive: true });
})();
