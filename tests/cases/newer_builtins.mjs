// What the language has gained since its edition of 2025.
console.log(await Array.fromAsync([Promise.resolve(1), 2], async value => value * 2));
console.log(Error.isError(new TypeError()), Error.isError(Object.create(Error.prototype)));
console.log([...Iterator.concat([1], new Set([2]), [3].values())]);

const counts = new Map([["a", 1]]);
console.log(counts.getOrInsert("a", 5), counts.getOrInsertComputed("b", key => key + key), counts);

const bytes = Uint8Array.fromBase64("+/8 A/w==");
console.log(bytes.toHex(), bytes.toBase64({ alphabet: "base64url", omitPadding: true }), Uint8Array.fromHex("0aFF"));
console.log(new Uint8Array(4).setFromBase64("AAAAAAAA"));

const exact = JSON.parse('{"id": 12345678901234567890, "list": [1.0]}', (key, value, { source }) => source ?? value);
console.log(exact, JSON.stringify({ id: JSON.rawJSON(exact.id) }));

const words = new Int32Array(new SharedArrayBuffer(8));
console.log(Atomics.add(words, 0, -3), Atomics.compareExchange(words, 0, -3, 7), Atomics.wait(words, 0, 7, 1));
const { value } = Atomics.waitAsync(words, 1, 0);
const alive = setInterval(() => {}, 1000);
console.log(Atomics.notify(words, 1), await value);
clearInterval(alive);

console.log(new Function("function inner() { return inner.caller; } return (function outer() { return inner(); })();")());
console.log(/\u0390/iu.test("\u1fd3"));
