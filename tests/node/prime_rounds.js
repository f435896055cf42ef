// `checks` is the least number of rounds that a test for a prime takes.
const { spawn } = require("child_process");
const { checkPrime, checkPrimeSync } = require("crypto");
const { promisify } = require("util");

const PRIME = 2n ** 127n - 1n;

// Two thousand million rounds cannot end before a hundred tests of the usual length have, one after another.
async function race() {
  let hasEnded = false;
  checkPrime(PRIME, { checks: 2 ** 31 - 1 }, () => (hasEnded = true));
  for (let count = 0; count < 100; count++) await promisify(checkPrime)(PRIME);
  console.log("the long test has ended:", hasEnded);
  process.kill(process.pid, "SIGKILL");
}

if (process.argv[2] === "race") {
  race();
} else {
  for (const checks of [0, 1, 200]) console.log([PRIME, PRIME + 2n, 561n].map(n => checkPrimeSync(n, { checks })));
  spawn(process.execPath, [__filename, "race"], { stdio: "inherit" });
}
