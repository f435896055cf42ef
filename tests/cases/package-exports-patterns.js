// modes: on
// Patterns, null targets, fallbacks and conditions in `exports` and `imports` pick the same file as in Node, or fail in
// the same way.
const fs = require("fs"),
  os = require("os"),
  path = require("path"),
  { createRequire } = require("module");
const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "exports-")));
process.noDeprecation = true;
function put(name, text) {
  const p = path.join(dir, name);
  fs.mkdirSync(path.dirname(p), { recursive: true });
  fs.writeFileSync(p, text);
}
function pack(name, json, ...files) {
  put(path.join(name, "package.json"), typeof json === "string" ? json : JSON.stringify(json));
  for (const f of files) put(path.join(name, f), `module.exports = ${JSON.stringify(path.basename(name) + ":" + f)};`);
}
pack(
  ".",
  {
    name: "app",
    exports: { "./self": "./own.js" },
    imports: {
      "#own": "./own.js",
      "#dep/*": "kit/parts/*",
      "#fs": { node: "kit", default: "./own.js" },
      "#none": null,
      "#up": "../x.js",
    },
  },
  "own.js",
);
put("load.mjs", "export default name => import(name);");
pack(
  "node_modules/kit",
  {
    main: "old.js",
    exports: {
      ".": [{ browser: "./web.js" }, "not-relative", { node: { import: "./esm.js", require: "./cjs.js" } }],
      "./parts/*": "./src/*.js",
      "./parts/hidden/*": null,
      "./parts/*.css": "./style/*.js",
      "./parts/exact": "./cjs.js",
      "./twice/*": "./src/*/*.js",
      "./either/*": ["./missing/*.js", "./src/*.js"],
      "./folder/": "./src/",
      "./bare": "./src/a",
      "./dir": "./src/b",
      "./empty": [],
      "./out": "./../outside.js",
      "./nested": "./node_modules/x.js",
      "./order": { default: "./old.js", node: "./cjs.js" },
      "./unmatched": { browser: "./web.js" },
      "./inner-null": { node: null, default: "./cjs.js" },
      "./fall": { node: { deno: "./web.js" }, default: "./old.js" },
      "./space": "./with%20space.js",
    },
  },
  "old.js",
  "web.js",
  "esm.js",
  "cjs.js",
  "src/a.js",
  "src/b/b.js",
  "src/b/index.js",
  "src/hidden/h.js",
  "style/a.js",
  "with space.js",
);
pack("node_modules/off", { exports: null, main: "lib" }, "lib/index.js", "deep.js");
pack("node_modules/shut", { exports: { ".": null } }, "index.js");
pack("node_modules/mixed", { exports: { ".": "./index.js", "require": "./index.js" } }, "index.js");
pack("node_modules/@scope/sugar", { exports: { require: "./r.js", default: "./d.js" } }, "r.js", "d.js");
pack("node_modules/stale", { main: "gone.js" }, "index.js");
pack("node_modules/dot", { main: "." }, "index.js");
pack("node_modules/odd", { main: ["a.js"], exports: undefined }, "index.js", "a.js");
pack("node_modules/marked", '\ufeff{"main": "a.js"}', "a.js");
pack("node_modules/events", { main: "a.js" }, "a.js");
const names = [
  "kit",
  ...[
    "parts/a",
    "parts/b/b",
    "parts/hidden/h",
    "parts/a.css",
    "parts/exact",
    "parts/",
    "parts/../cjs",
    "parts/absent",
    "twice/b",
    "either/a",
    "folder/a.js",
    "empty",
    "out",
    "nested",
    "order",
    "unmatched",
    "inner-null",
    "fall",
    "space",
    "package.json",
    "old.js",
  ].map(s => "kit/" + s),
  "off",
  "off/deep.js",
  "shut",
  "mixed",
  "@scope/sugar",
  "@scope/sugar/r.js",
  "stale",
  "dot",
  "odd",
  "marked",
  "app/self",
  "app",
  "#own",
  "#dep/a",
  "#fs",
  "#none",
  "#up",
  "#absent",
  "absent",
];
(async () => {
  const need = createRequire(path.join(dir, "main.js")),
    load = (await import(path.join(dir, "load.mjs"))).default;
  const required = name => {
    try {
      return need(name);
    } catch (e) {
      return e.code ?? e.name;
    }
  };
  for (const name of names)
    console.log(
      name,
      required(name),
      await load(name).then(
        m => m.default,
        e => e.code ?? e.name,
      ),
    );
  for (const name of ["kit/bare", "kit/dir", "events/", "dot/"]) console.log(name, required(name));
  fs.rmSync(dir, { recursive: true });
})();
