// Spends its time in a function that the optimizer inlines, and then in a built-in.
function inner(x) {
  return ((x * 31 + 7) % 1009 * 17 + 3) % 1013 * (x % 7 + 1) % 1019;
}
function outer(x) {
  for (let i = 0; i < 10000; i++) x = inner(x);
  return x;
}
const text = "ab".repeat(100000), clock = require("weft").eval("lua", "return os.clock");
while (clock() < 0.2) outer(1);
for (const start = clock(); clock() < start + 0.1; ) text.replaceAll("a", "c");
