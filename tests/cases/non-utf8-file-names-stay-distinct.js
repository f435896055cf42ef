// modes: on gc
// Buffer paths that are not UTF-8 name distinct files, and readdir gives their bytes back.
const fs = require("fs"),
  os = require("os"),
  path = require("path");
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "case-"));
process.on("exit", () => fs.rmSync(dir, { recursive: true, force: true }));
const named = byte => Buffer.concat([Buffer.from(dir + "/"), Buffer.from([byte])]);
fs.writeFileSync(named(0xe8), "first");
fs.writeFileSync(named(0xe9), "second");
console.log(fs.readFileSync(named(0xe8), "utf8"), fs.readFileSync(named(0xe9), "utf8"));
console.log(
  fs
    .readdirSync(dir, "buffer")
    .map(name => name.toString("hex"))
    .sort(),
);
