// Every line of a text, and then words that are far away, as strings and as bytes.
const text = Buffer.from(`${"the quick brown fox jumps over the lazy dog\n".repeat(20_000)}the needle`);
const wanted = Buffer.from("the needle");

let sum = 0;
for (let round = 0; round < 100; round++) {
  for (let at = 0; (at = text.indexOf(round % 2 === 0 ? "\n" : 10, at) + 1) > 0; ) sum++;
  for (const word of ["needle", "the needle", wanted, "absent"]) sum += text.indexOf(word);
}
console.log(sum);
