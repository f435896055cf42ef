// Errors that pass through Lua, and the stack through both.
"use strict";
const weft = require("weft");
const { same, throws } = require("../js/support/check.js");
const lua = (source) => weft.eval("lua", source);

function caught(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("nothing was thrown");
}

const relay = lua("local function relay(f) f() end return relay");
for (const value of [new Error(), {}, "text", null, 1.5, lua("{}")]) same(caught(() => relay(() => { throw value; })), value);
same(weft.results(lua("pcall"), () => { throw relay; }), [false, relay]);

const fail = lua("local function fail()\n error('boom') end return fail");
const error = caught(function outer() { fail(); });
same([error instanceof Error, error.message], [true, "[weft.eval]:2: boom"]);
same(/at fail \(\[weft.eval\]:2\)\n +at outer /.test(error.stack), true);
throws(Error, () => lua("setmetatable({}, { __index = function() error 'no such field' end })").x, "no such field");
throws(SyntaxError, () => lua("local = 1"));

const order = [];
const guarded = lua("function(note, f) local _ <close> = setmetatable({}, { __close = function() note 'close' end }) f() end");
caught(() => {
  try {
    guarded((what) => order.push(what), () => { try { null.x; } finally { order.push("inner"); } });
  } finally {
    order.push("outer");
  }
});
same(order, ["inner", "close", "outer"]);

relay(function inner() {
  same(weft.backtrace().slice(0, 2).map((frame) => `${frame.lang} ${frame.name}`), ["js inner", "lua relay"]);
});
