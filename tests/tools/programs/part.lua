-- Profiles a part of its run, which begins and ends in different frames.
local profile = require("weft").profile
local function before() end
local function during() end
local function after() end
local function starts() before() profile.start { file = { "part.txt", "part.trace" } } during() end
local function stops() during() profile.stop() after() end
local function outer() starts() for _ = 1, 500 do during() end stops() end
for _ = 1, 3 do outer() end
