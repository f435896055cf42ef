// One long message, and many short ones.
const { createHash } = require("crypto");

const block = Buffer.alloc(1 << 20, "weft");
const long = createHash("sha256");
for (let round = 0; round < 200; round++) long.update(block);

let digest = long.digest("hex");
for (let round = 0; round < 200_000; round++) digest = createHash("sha256").update(digest).digest("hex");
console.log(digest);
