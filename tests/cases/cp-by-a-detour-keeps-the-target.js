// Node loses the target in both of these, so the expected output is not Node's.
const fs = require("fs");

const folder = fs.mkdtempSync(`${require("os").tmpdir()}/cp-`);
process.chdir(folder);
fs.writeFileSync("source", "new");
fs.writeFileSync("target", "old");

fs.cpSync("source", "missing/../target", { force: false });
console.log(fs.readFileSync("target", "utf8"));

fs.symlinkSync("target", "near");
fs.symlinkSync("near", "far");
try {
  fs.cpSync("far", "near");
} catch (error) {
  console.log(error.code);
}
console.log(fs.readFileSync("near", "utf8"));

fs.rmSync(folder, { recursive: true });
