// modes: on gc
// A recursive rm of "link/" does not empty the directory that the link points to.
const fs = require("fs"),
  os = require("os"),
  path = require("path");
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "case-"));
process.on("exit", () => fs.rmSync(dir, { recursive: true, force: true }));
const at = name => path.join(dir, name);
fs.mkdirSync(at("target"));
fs.writeFileSync(at("target/file"), "precious");
fs.symlinkSync("target", at("link"));
try {
  fs.rmSync(at("link") + "/", { recursive: true, force: true });
} catch {
  // It may refuse, or do nothing.
}
console.log(fs.readdirSync(at("target")));
