import fs, { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import show from "./support/show.js";

const root = fs.realpathSync(mkdtempSync(`${tmpdir()}/weft-`));
process.on("exit", () => rmSync(root, { recursive: true }));
const exports = {
  ".": { require: "./r.js", default: "./i.mjs" },
  "./*": "./*.js",
  "./secret": null,
  "./out": "../x.js",
  "./gone": { node: "./gone.js", default: "./r.js" },
};
for (const [name, text] of Object.entries({
  "package.json": JSON.stringify({
    name: "app",
    exports: "./dir.js",
    imports: { "#path": "path", "#lib/*": "./dir/*.js" },
  }),
  "dir.js": "module.exports = 'file'",
  "dir/index.js": "module.exports = 'folder'",
  "parent.js": "require('./child'); module.exports = module",
  "child.js": "exports.parent = module.parent.filename",
  "first.mjs": "console.log('first')",
  "second.js": "console.log('second'); exports.name = 2",
  "ordered.mjs": "import './first.mjs'; import { name } from './second.js'; console.log(name)",
  "absent.mjs": "import { nothing } from './second.js'",
  "note.txt": "some text",
  "a b.mjs": "export const id = {}; export const found = import.meta.resolve('dual')",
  "late.js": "exports.load = new Function('name', 'return import(name)')",
  "node_modules/dual/package.json": JSON.stringify({ exports }),
  "node_modules/dual/r.js": "module.exports = 'required'",
  "node_modules/dual/i.mjs": "export default 'imported'",
  "node_modules/dual/secret.js": "",
  "store/node_modules/linked/index.js": "module.exports = require('peer')",
  "store/node_modules/peer.js": "module.exports = 'beside the real file'",
})) {
  mkdirSync(dirname(`${root}/${name}`), { recursive: true });
  writeFileSync(`${root}/${name}`, text);
}
symlinkSync(`${root}/store/node_modules/linked`, `${root}/node_modules/linked`);

const require = createRequire(`${root}/main.js`),
  short = path => path.replace(root, "");
for (const name of [
  "./dir",
  "./dir/",
  "app",
  "#lib/index",
  "#none",
  "dual",
  "dual/r",
  "dual/secret",
  "dual/out",
  "dual/gone",
  "linked",
  "peer",
  "node:none",
  "internal/errors",
])
  show(() => require(name));
console.log(
  require("fs") === fs,
  require.resolve("node:fs"),
  isBuiltin("fs/promises"),
  isBuiltin("dual"),
  require.resolve.paths("fs"),
);
console.log(short(require.resolve("peer", { paths: [`${root}/store`] })), short(require.resolve.paths("x")[0]));

const parent = require("./parent"),
  [child] = parent.children;
console.log(short(child.exports.parent), child.loaded, short(child.paths[0]), parent.constructor === require("module"));
delete require.cache[child.filename];
console.log(require("./child") === child.exports);
require.extensions[".txt"] = (module, path) => module._compile(`exports.text = "${fs.readFileSync(path)}"`, path);
console.log(require("./note"));

const { load } = require("./late");
const [first, second] = [await load("./a%20b.mjs"), await load("./a%20b.mjs?again")];
console.log(first.id === second.id, short(first.found), (await load("dual")).default, (await load("#path")).sep);
await load("./ordered.mjs");
console.log(await load("./absent.mjs").catch(error => error.name));
