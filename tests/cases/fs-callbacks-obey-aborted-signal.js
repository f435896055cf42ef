// modes: on gc
// fs.readFile and fs.writeFile with an aborted signal fail with AbortError, and write nothing.
const fs = require("fs"),
  os = require("os"),
  path = require("path");
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "case-"));
process.on("exit", () => fs.rmSync(dir, { recursive: true, force: true }));
const at = name => path.join(dir, name);
const signal = AbortSignal.abort();
fs.writeFileSync(at("file"), "old");
fs.readFile(at("file"), { signal }, error => {
  console.log("readFile:", error?.name);
  fs.writeFile(at("file"), "new", { signal }, error => {
    console.log("writeFile:", error?.name, fs.readFileSync(at("file"), "utf8"));
  });
});
