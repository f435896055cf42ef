// esprima parses itself.
const esprima = require("esprima");

const text = require("fs").readFileSync(require.resolve("esprima"), "utf8");
let tokens = 0;
for (let round = 0; round < 25; round++) tokens += esprima.parseScript(text, { loc: true, tokens: true }).tokens.length;
console.log(tokens);
