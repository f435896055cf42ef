// modes: on gc
// Copying a tree over a symbolic link replaces the link, and does not overwrite the file that it points to.
const fs = require("fs"),
  os = require("os"),
  path = require("path");
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "case-"));
process.on("exit", () => fs.rmSync(dir, { recursive: true, force: true }));
const at = name => path.join(dir, name);
fs.mkdirSync(at("from"));
fs.mkdirSync(at("to"));
fs.writeFileSync(at("from/config"), "new");
fs.writeFileSync(at("bystander"), "precious");
fs.symlinkSync("../bystander", at("to/config"));
fs.cpSync(at("from"), at("to"), { recursive: true });
console.log("bystander:", fs.readFileSync(at("bystander"), "utf8"));
console.log("still a link:", fs.lstatSync(at("to/config")).isSymbolicLink());
