// modes: on
// A CommonJS package that is linked into a "type": "module" project is imported as CommonJS.
const fs = require("fs"),
  os = require("os"),
  path = require("path");
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "case-"));
process.on("exit", () => fs.rmSync(dir, { recursive: true, force: true }));
const at = name => path.join(dir, name);
const { spawnSync } = require("child_process");
fs.mkdirSync(at("node_modules"));
fs.mkdirSync(at("packages/old"), { recursive: true });
fs.writeFileSync(at("package.json"), '{"type": "module"}');
fs.writeFileSync(at("main.js"), 'import old from "old"; console.log(old.answer);');
fs.writeFileSync(at("packages/old/package.json"), '{"name": "old"}');
fs.writeFileSync(at("packages/old/index.js"), "module.exports = { answer: 42 };");
fs.symlinkSync("../packages/old", at("node_modules/old"));
const { status, stdout } = spawnSync(process.execPath, [at("main.js")], { encoding: "utf8" });
console.log("status:", status, "output:", JSON.stringify(stdout));
