const path = require("node:path");
const show = require("./support/show.js");

const samples = [
  "",
  ".",
  "..",
  "/",
  "a",
  "a/",
  "/a/b.c.d",
  "a//b/../../..",
  "/../a/./b/",
  ".hidden",
  "a/..b",
  "a.",
  "./a/b.js/",
];
for (const sample of samples) {
  console.log(
    JSON.stringify([
      path.normalize(sample),
      path.dirname(sample),
      path.basename(sample),
      path.extname(sample),
      path.parse(sample),
      path.resolve("/x/y", sample),
      path.join("x", sample, "y"),
    ]),
  );
}
for (const [from, to] of [
  ["/a/b", "/a/c/d"],
  ["/a", "/a"],
  ["/a/bc", "/a/b"],
  ["/", "/a"],
  ["/a/b", "/"],
])
  console.log(path.relative(from, to));
console.log(
  path.basename("a/b.js", ".js"),
  path.basename("a/.js", ".js"),
  path.join(),
  path.resolve() === process.cwd(),
);
console.log(path.format({ root: "/", name: "a", ext: "b" }), path.format({ dir: "d", base: "e.f", name: "g" }));

const { win32 } = path;
console.log(
  win32.normalize("C:/a//b\\..\\c"),
  win32.isAbsolute("C:a"),
  win32.parse("C:\\a\\b.txt"),
  win32.relative("C:\\a\\b", "c:\\A\\c"),
  win32.join("\\\\server\\share", "..", "x"),
);
show(() => path.join("a", 1));
