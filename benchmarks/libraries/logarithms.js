// decimal.js takes roots and logarithms to fifty digits.
const Decimal = require("decimal.js").set({ precision: 50 });

let sum = new Decimal(0);
for (let n = 2; n < 3000; n++) sum = sum.plus(new Decimal(n).sqrt().ln().times(3.7).div(7));
console.log(sum.toFixed(20));
