// modes: on gc
// Recursive copy, mkdir, listing and removal treat links, dangling links and loops as Node does.
const fs = require("fs"),
  os = require("os"),
  path = require("path");
const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "tree-")));
const home = process.cwd();
process.umask(0o022);
const list = dir =>
  fs
    .readdirSync(dir)
    .sort()
    .flatMap(name => {
      const p = path.join(dir, name),
        s = fs.lstatSync(p);
      return s.isSymbolicLink() ? `${p}>${fs.readlinkSync(p)}` : s.isDirectory() ? [p + "/", ...list(p)] : p;
    });
const deep = { recursive: true };
const cases = {
  copy: () => (fs.cpSync("src", "to", deep), list("to")),
  "copy verbatim": () => (fs.cpSync("src", "to", { ...deep, verbatimSymlinks: true }), list("to")),
  "copy followed": () => (fs.cpSync("src", "to", { ...deep, dereference: true }), list("to")),
  "copy filtered": () => {
    const seen = [];
    fs.cpSync("src", "to", { ...deep, filter: (a, b) => (seen.push(b), !a.endsWith("sub")) });
    return seen.sort();
  },
  "copy a file link twice": () => {
    fs.rmSync("src/out");
    fs.cpSync("src", "to", deep);
    fs.cpSync("src/a", "to/a");
    return list("to");
  },
  "copy into itself": () => fs.cpSync("src", "src/sub/to", deep),
  "copy onto itself": () => fs.cpSync("src/a", "src/link", { dereference: true }),
  "copy a folder unasked": () => fs.cpSync("src", "to"),
  "copy a folder onto a file": () => fs.cpSync("other", "src/a", deep),
  "copy a file onto a folder": () => fs.cpSync("src/a", "other"),
  "copy without force": () => (fs.cpSync("src/a", "other/o", { force: false }), fs.readFileSync("other/o", "utf8")),
  "copy refusing": () => fs.cpSync("src/a", "other/o", { force: false, errorOnExist: true }),
  "copy keeps mode and time": () => {
    fs.chmodSync("src/a", 0o751);
    fs.utimesSync("src/a", 5, 9);
    fs.cpSync("src/a", "n/e/w", { preserveTimestamps: true });
    const s = fs.statSync("n/e/w");
    return [s.mode.toString(8), s.mtimeMs];
  },
  "copy with a slow filter": async () => (
    await fs.promises.cp("src", "to", { ...deep, filter: async p => !/out|link/.test(p) }),
    list("to")
  ),
  "copyFile onto its own link": () => (fs.copyFileSync("src/a", "src/link"), fs.readFileSync("src/a", "utf8")),
  "mkdir tells the first": () => [
    path.resolve(fs.mkdirSync("src/x/y/z", deep)),
    fs.mkdirSync("src/x/y", deep),
    fs.mkdirSync("src/out", deep),
  ],
  "mkdir on a file": () => fs.mkdirSync("src/a", deep),
  "mkdir under a file": () => fs.mkdirSync("src/a/b/c", deep),
  "mkdir on a dangling link": () => fs.mkdirSync("dangling", deep),
  "mkdir on a loop": () => fs.mkdirSync("loop", deep),
  list: () => fs.readdirSync("src", deep).sort(),
  "list entries": () =>
    fs
      .readdirSync("src", { ...deep, withFileTypes: true })
      .map(e => e.parentPath + " " + e.name + " " + e.isSymbolicLink())
      .sort(),
  "list later": async () => (await fs.promises.readdir("src", deep)).sort(),
  "list by opendir": async () => {
    const all = [];
    for await (const e of await fs.promises.opendir("src", deep)) all.push(e.name);
    return all.sort();
  },
  "remove spares targets": () => (fs.rmSync("src", deep), list("other")),
  "remove a link to a folder": () => (fs.rmSync("src/out"), list("other")),
  "remove a dangling link": () => (
    fs.rmSync("dangling"),
    fs.rmSync("loop", { force: true }),
    fs.readdirSync(".").sort()
  ),
  "remove a folder unasked": () => fs.rmSync("src"),
  realpath: () => [
    fs.realpathSync("src/out/o"),
    fs.realpathSync("src/out/../a"),
    fs.realpathSync.native("src/out/../other"),
  ],
  "realpath of a loop": () => fs.realpathSync("loop"),
  "stat quietly": () => [
    fs.existsSync("dangling"),
    fs.statSync("dangling", { throwIfNoEntry: false }),
    fs.statSync("src/a/b", { throwIfNoEntry: false }),
  ],
};
(async () => {
  let n = 0;
  for (const [name, run] of Object.entries(cases)) {
    const dir = path.join(root, String(n++));
    fs.mkdirSync(path.join(dir, "src/sub"), deep);
    process.chdir(dir);
    fs.mkdirSync("other");
    for (const f of ["src/a", "src/sub/b", "other/o"]) fs.writeFileSync(f, f);
    for (const [to, at] of [
      ["a", "src/link"],
      ["../other", "src/out"],
      ["nowhere", "dangling"],
      ["loop", "loop"],
    ])
      fs.symlinkSync(to, at);
    try {
      console.log(name, String(JSON.stringify(await run())).replaceAll(dir, ""));
    } catch (e) {
      console.log(name, "threw", e.code ?? e.message);
    }
  }
  process.chdir(home);
  fs.rmSync(root, deep);
})();
