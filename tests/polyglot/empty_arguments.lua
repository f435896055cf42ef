-- modes: on
-- An empty table in the place of a command's arguments must not be taken for its options.
local child_process = require "js:child_process"
local options = { cwd = "/usr", encoding = "utf8" }
assert(child_process.spawnSync("pwd", {}, options).stdout == "/usr\n")
assert(child_process.execFileSync("pwd", {}, options) == "/usr\n")
assert(child_process.execFileSync("pwd", options) == "/usr\n")
