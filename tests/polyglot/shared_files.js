// A Lua file runs once, whichever language requires it first, and again when a program clears a cache to reload it.
const assert = require("assert");
const { path, loaded } = require("lua:package");
require("lua:package").path = `./support/?.lua;${path}`;
const file = require.resolve("./support/counted.lua");
const byName = () => require("lua:counted"), byPath = () => require(file);
const forgetName = () => (loaded.counted = undefined), forgetPath = () => delete require.cache[file];

assert.strictEqual(byName(), byPath());
assert.strictEqual(globalThis.runs, 1);
forgetPath();
assert.strictEqual(byPath().run, 2);
forgetName();
assert.strictEqual(byName(), byPath());
forgetName();
assert.strictEqual(byName().run, 3);

// It is told its name, and need not return itself.
require("lua:package").path = "./?.lua";
assert.strictEqual(require("./support/stored.lua").name, "support.stored");
assert.strictEqual(require("lua:support.stored"), require("./support/stored.lua"));
assert.strictEqual(require("./support/silent.lua"), undefined);
assert.strictEqual(require("lua:support.silent"), true);
