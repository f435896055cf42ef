// modes: on gc
// Copying a symbolic link onto the file that it points to fails, and leaves the file.
const fs = require("fs"),
  os = require("os"),
  path = require("path");
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "case-"));
process.on("exit", () => fs.rmSync(dir, { recursive: true, force: true }));
const at = name => path.join(dir, name);
fs.writeFileSync(at("file"), "precious");
fs.symlinkSync("file", at("link"));
try {
  fs.cpSync(at("link"), at("file"));
  console.log("copied");
} catch {
  console.log("refused");
}
console.log(fs.lstatSync(at("file")).isFile() ? fs.readFileSync(at("file"), "utf8") : "the file is gone");
