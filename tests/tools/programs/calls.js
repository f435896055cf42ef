// Every way to enter and leave a function. calls.lua makes the same calls.
const leaf = (n) => n + 1;
function recursive(n) { return n < 2 ? 1 : recursive(n - 1) + recursive(n - 2); }
function tail(n) { return leaf(n); }
function thrower() { throw "failed"; }
function middle() { thrower(); }
function* producer() { for (let i = 1; i <= 3; i++) yield leaf(i); }
const point = { get x() { return 1; } };

function round(n) {
  const sum = tail(n) + recursive(5) + point.x + Math.abs(-n);
  if (n % 10 === 0) try { middle(); } catch {}
  return sum;
}

let sum = 0;
for (let n = 1; n <= 1000; n++) sum += round(n);
for (const _ of producer()) sum++;
[2, 1].sort(
  (a, b) => a - b);
console.log(sum);
