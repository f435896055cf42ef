// big.js: square roots to 200 places.
const Big = require("big.js");

Big.DP = 200;
let sum = new Big(0);
for (let n = 2; n < 160; n++) sum = sum.plus(new Big(n).sqrt());
console.log(sum.toFixed(30));
