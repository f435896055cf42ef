// bn.js raises numbers to a large power, modulo one of 512 bits.
const Integer = require("bn.js");

const field = Integer.mont(new Integer(`${"f".repeat(127)}1`, 16)), exponent = new Integer("ab".repeat(60), 16);
let sum = new Integer(0);
for (let base = 2; base < 150; base++) sum = sum.xor(new Integer(base).toRed(field).redPow(exponent).fromRed());
console.log(sum.toString(16));
