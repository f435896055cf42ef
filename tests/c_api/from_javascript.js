// A C module and its userdata from JavaScript, with errors in both directions.
const assert = require("assert");
const weft = require("weft");
weft.eval("lua", "package.cpath = os.getenv 'C_MODULES' .. '/?.so'");
const c = require("lua:probe");

const cell = c.new_cell(1);
const methods = weft.eval("lua", "return debug.getregistry().cell");
methods.__index = methods;
methods.swap = c.swap_user_value;
cell.swap("kept");
assert.ok(weft.results(c.swap_user_value, cell, "next").includes("kept"));

assert.deepStrictEqual(weft.results(c.call, (a, b) => a + b, 1, 2), [3, undefined]);
const frames = weft.results(c.call, () => weft.backtrace())[0];
assert.strictEqual(frames[1].kind, "foreign");
assert.strictEqual(frames[1].name, "call");

const failure = new RangeError("through C");
assert.throws(() => c.call(() => { throw failure; }), (error) => error === failure);
assert.throws(() => c.raise_text(), /from C/);
