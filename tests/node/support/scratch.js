// Moves into a new temporary folder, which is removed at exit. `report` prints what an action gives, or how it fails.
const fs = require("fs");

const folder = fs.realpathSync(fs.mkdtempSync(`${require("os").tmpdir()}/weft-`));
process.chdir(folder);
process.umask(0o022);
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

exports.report = async (name, action) => {
  let text;
  try {
    text = JSON.stringify(await action(), (key, value) => (typeof value === "bigint" ? `${value}n` : value));
  } catch (error) {
    text = `${error.name} ${error.code}: ${error.message}`;
  }
  console.log(`${name}: ${text}`.replaceAll(folder, "~"));
};

exports.reportAll = async actions => {
  for (const [name, action] of Object.entries(actions)) await exports.report(name, action);
};
