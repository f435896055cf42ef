const fs = require("fs");
const { pipeline } = require("stream/promises");
const { promisify } = require("util");
const show = require("./support/show.js");

const folder = fs.mkdtempSync(`${require("os").tmpdir()}/weft-`);
process.chdir(folder);
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

console.log(fs.mkdirSync("a/b/c", { recursive: true }), fs.mkdirSync("a/b", { recursive: true }));
fs.writeFileSync("a/x.txt", "é1", { mode: 0o600 });
fs.appendFileSync("a/x.txt", "32", "hex");
fs.symlinkSync("x.txt", "a/link");
fs.utimesSync("a/x.txt", 1, new Date(2500));
const stats = fs.statSync("a/link");
console.log(
  fs.readFileSync("a/link"),
  fs.readFileSync(new URL(`file://${folder}/a/x.txt`), "utf8"),
  fs.readlinkSync("a/link"),
);
console.log(stats.size, stats.mode.toString(8), stats.mtime, stats.isFile(), fs.lstatSync("a/link").isSymbolicLink());
console.log(
  fs.statSync("a/link", { bigint: true }).size,
  fs.statSync("none", { throwIfNoEntry: false }),
  fs.existsSync("a\0"),
);
console.log(
  fs.readdirSync("a", { withFileTypes: true }).map(entry => [entry.name, entry.isDirectory(), entry.parentPath]),
);
fs.cpSync("a", "copy", { recursive: true });
fs.renameSync("copy/x.txt", "copy/b/y.txt");
console.log(fs.readdirSync("copy", { recursive: true }).sort(), fs.realpathSync("a/link").endsWith("/a/x.txt"));

const fd = fs.openSync("data", "w+"),
  buffer = Buffer.alloc(6, ".");
console.log(
  fs.writeSync(fd, "abcdef"),
  fs.writeSync(fd, Buffer.from("XYZ"), 1, 2, 0),
  fs.readSync(fd, buffer, 1, 4, 0),
  `${buffer}`,
);
fs.ftruncateSync(fd, 3);
console.log(fs.fstatSync(fd).size);
fs.closeSync(fd);

for (const action of [
  () => fs.readFileSync("a"),
  () => fs.mkdirSync("a"),
  () => fs.rmdirSync("a"),
  () => fs.rmSync("a"),
  () => fs.openSync("data", "wx"),
  () => fs.openSync("data", "q"),
  () => fs.statSync(5),
  () => fs.readSync(0, buffer, 0, 1, NaN),
  () => fs.closeSync(fd),
  () => fs.readdirSync("data"),
  () => fs.mkdirSync("data/x", { recursive: true }),
  () => fs.readFile("data"),
])
  show(action);

fs.rename("none", "other", async error => {
  console.log(error.message, { ...error });
  console.log(
    await promisify(fs.readFile)("data", "latin1"),
    await fs.promises.access("none").catch(({ code }) => code),
  );
  const handle = await fs.promises.open("lines", "w");
  await handle.writeFile("line\n".repeat(20000));
  await handle.close();
  await pipeline(fs.createReadStream("lines"), fs.createWriteStream("twin"));
  console.log(
    (await fs.promises.stat("twin")).size,
    await fs.createReadStream("twin", { start: 2, end: 6, encoding: "utf8" }).toArray(),
  );
  for await (const entry of await fs.promises.opendir("a/b")) console.log(entry.name);
  fs.createReadStream("none")
    .on("error", ({ code }) => console.log(code))
    .on("close", () => console.log("closed"));
});
