// Each failure is the same error in the synchronous form, with a callback and with a promise.
const fs = require("fs");
const { promisify } = require("util");
const { report } = require("./support/scratch.js");

fs.writeFileSync("file", "text");
fs.mkdirSync("full/inner", { recursive: true });
fs.symlinkSync("nowhere", "dangling");

const CALLS = [
  ["access", "absent"],
  ["appendFile", "absent/file", "x"],
  ["appendFile", "file", 5],
  ["chmod", "absent", 0o600],
  ["chmod", "file", "9"],
  ["chown", "file", -2, 0],
  ["copyFile", "absent", "copy"],
  ["copyFile", "file", "dangling", fs.constants.COPYFILE_EXCL],
  ["cp", "full", "file", { recursive: true }],
  ["cp", "file", "full"],
  ["cp", "file", "file"],
  ["cp", "full", "full/inner/copy", { recursive: true }],
  ["cp", "file", "copy", { dereference: true, verbatimSymlinks: true }],
  ["link", "file", "full"],
  ["lstat", "file/inner"],
  ["lutimes", "absent", 1, 1],
  ["mkdir", "full"],
  ["mkdir", "file", { recursive: true }],
  ["mkdir", "new", { recursive: 1 }],
  ["open", "file", "wx"],
  ["open", "file", "rw"],
  ["open", "a\0b"],
  ["readdir", "file"],
  ["readdir", "full", "utf-9"],
  ["readFile", "full"],
  ["readFile", "absent", { signal: 1 }],
  ["readFile", new URL("http://localhost/file")],
  ["readlink", "file"],
  ["rename", "file", "full"],
  ["rm", "absent"],
  ["rm", "full"],
  ["rm", "full", { maxRetries: -1 }],
  ["rmdir", "full"],
  ["stat", "dangling"],
  ["stat", {}],
  ["statfs", "absent"],
  ["symlink", "file", "full"],
  ["truncate", "absent"],
  ["truncate", "file", 1.5],
  ["unlink", "full"],
  ["utimes", "file", "soon", 1],
  ["writeFile", "full", "x"],
  ["writeFile", "file", "x", { flush: "yes" }],
];

const describe = error => [error.name, error.code, error.errno, error.syscall, error.path, error.dest, error.message];

(async () => {
  for (const [name, ...values] of CALLS) {
    const forms = [fs[`${name}Sync`], promisify(fs[name]), fs.promises[name]];
    const failures = new Set();
    for (const form of forms) await (async () => form(...values))().catch(error => failures.add(`${describe(error)}`));
    await report(name, () => [...failures]);
  }
  await report("realpath", () => fs.realpathSync("full/absent/deeper"));
  await report("realpath of a link", () => fs.realpathSync("dangling"));
  await report("native realpath", () => fs.realpathSync.native("full/absent"));
  await report("opendir", () => fs.promises.opendir("file"));
  await report("watch", () => fs.watch("absent"));
  await report("closed descriptor", () => fs.fstatSync(1000));
  await report("untouched", () => [fs.readFileSync("file", "utf8"), fs.readdirSync(".")]);
})();
