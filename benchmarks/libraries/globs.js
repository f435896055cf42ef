// minimatch tests paths against a pattern.
const { minimatch } = require("minimatch");

let count = 0;
for (let n = 0; n < 20000; n++)
  count += minimatch(`src/a${n}/${"abc"[n % 3]}/d${n % 9}.test.js`, "src/**/{b,c}/*.@(test|spec).js");
console.log(count);
