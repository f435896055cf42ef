// modes: on
// fork passes execArgv on, so that a module named by --require runs before the child's.
const fs = require("fs"),
  os = require("os"),
  path = require("path");
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "case-"));
process.on("exit", () => fs.rmSync(dir, { recursive: true, force: true }));
const at = name => path.join(dir, name);
const { fork } = require("child_process");
fs.writeFileSync(at("setup.js"), "globalThis.isSetUp = true;");
fs.writeFileSync(at("child.js"), 'console.log("set up:", globalThis.isSetUp, "options:", process.execArgv.length);');
fork(at("child.js"), { execArgv: ["--require", at("setup.js")] }).on("exit", status => console.log("status:", status));
