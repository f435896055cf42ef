// modes: on
// process.cwd() throws ENOENT when the directory has been removed, and relative paths do not resolve against the root.
const fs = require("fs"),
  os = require("os"),
  path = require("path");
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "case-"));
process.on("exit", () => fs.rmSync(dir, { recursive: true, force: true }));
const at = name => path.join(dir, name);
fs.mkdirSync(at("gone"));
process.chdir(at("gone"));
fs.rmdirSync(at("gone"));
for (const action of [() => process.cwd(), () => path.resolve("build")]) {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.code);
  }
}
process.chdir(dir);
