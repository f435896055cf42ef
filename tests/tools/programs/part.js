// Profiles a part of its run, which begins and ends in different frames.
const { profile } = require("weft");
function before() {}
function during() {}
function after() {}
function starts() { before(); profile.start({ file: ["part.txt", "part.trace"] }); during(); }
function stops() { during(); profile.stop(); after(); }
function outer() { starts(); for (let i = 0; i < 500; i++) during(); stops(); }
for (let i = 0; i < 3; i++) outer();
