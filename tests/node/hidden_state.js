// Objects that keep their state out of sight are still compared by it, and shown with it.
const { isDeepStrictEqual } = require("util");

const MAKERS = [
  text => new Blob([text]),
  text => AbortSignal.abort(text),
  text => new TextDecoder("utf-8", { fatal: text === "a" }),
];
for (const make of MAKERS) console.log(isDeepStrictEqual(make("a"), make("bb")));
console.log(isDeepStrictEqual(new Event("a"), new Event("b")));
console.log(isDeepStrictEqual(AbortSignal.abort("a"), AbortSignal.abort("a")));
console.log(new AbortController());

// What is corked stays ahead of what is logged after it.
process.stdout.cork();
process.stdout.write("first\n");
console.log("second");
process.stdout.uncork();
