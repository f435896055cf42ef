// fflate compresses a library's source, and expands it again.
const { deflateSync, inflateSync } = require("fflate");

const bytes = require("fs").readFileSync(require.resolve("esprima"));
let size = 0;
for (let round = 0; round < 90; round++) size += inflateSync(deflateSync(bytes, { level: 1 + (round % 9) })).length;
console.log(size);
