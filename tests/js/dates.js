"use strict";
const { same, throws } = require("./support/check.js");

const date = new Date(Date.UTC(2024, 0, 31, 12));
date.setUTCMonth(1);
same([date.toJSON(), date.toUTCString()], ["2024-03-02T12:00:00.000Z", "Sat, 02 Mar 2024 12:00:00 GMT"]);
same([Date.parse(date.toString()), new Date(date).getTime(), date.getUTCDay()], [+date, +date, 6]);

const local = new Date(99, 11, 31, 23, 59);
local.setMinutes(60, 30);
same([local.getFullYear(), local.getMonth(), local.getHours(), local.getSeconds()], [2000, 0, 0, 30]);

const invalid = new Date(8.64e15 + 1);
same([String(invalid), invalid.setUTCHours(1), invalid.toJSON()], ["Invalid Date", NaN, null]);
throws(RangeError, () => invalid.toISOString());
same(invalid.setUTCFullYear(1970, 0, 2), 86400000);
